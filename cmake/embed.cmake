# Writes NAME.c, which defines NAME as the bytes of the file INPUT and a zero, and NAME_size as their number.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
file(WRITE ${NAME}.c "extern const char ${NAME}[];\nconst char ${NAME}[] = {${bytes}0};\n"
    "extern const unsigned ${NAME}_size;\nconst unsigned ${NAME}_size = sizeof ${NAME} - 1;\n")
