# shellcheck shell=bash

# maze_test FILE ROM: as write_test, for a faults ROM (see roms/faults.h). Its tests start on a still maze, and
# `plant(m, variable, value)` writes to the ROM only when the run has FAULT in its environment.
maze_test() {
    mkdir -p golden
    {
        cat <<'LUA'
local faulty = os.getenv("FAULT")
local function plant(m, variable, value) m:write_u8(variable, faulty and value or 0) m:run(3) end
setup(function(m) m:run_until(function() return m:u16("ready") == 12345 end, 600) m:run(3) end)
LUA
        cat
    } | write_test "$1" "$2"
}

# result JQ [FOLDER]: a value from results.json.
result() {
    jq -r "$1" "${2:-goldframe-out}/results.json"
}

# snapshot: the name and contents of each file in golden/.
snapshot() {
    find golden -type f -print0 | sort -z | xargs -0 -r cksum
}
