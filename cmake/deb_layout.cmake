# CPack runs this on the staged files, to put them as Debian has them.
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
execute_process(COMMAND gzip -9n "${share}/man/man1/goldframe.1" COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${share}/doc/goldframe/LICENSE" "${share}/doc/goldframe/copyright")
file(CREATE_LINK copyright "${share}/doc/goldframe/LICENSE" SYMBOLIC)
