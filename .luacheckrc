std = "lua54"
max_line_length = 120
read_globals = { "rom", "setup", "test", "assert_equal", "assert_fails", "load_image", "skip" }
