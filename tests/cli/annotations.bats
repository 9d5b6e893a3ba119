load common

# The bindings are asked what they hold, so a new call cannot be missed: "scroll check" is ScrollCheck.
bound_calls() {
    cat >list_test.lua <<'LUA'
for name, value in pairs(_G) do
  if type(value) == "function" then print(name) end
end
for type_name, meta in pairs(debug.getregistry()) do
  local methods = type(meta) == "table" and rawget(meta, "__name") and rawget(meta, "methods")
  for name in pairs(methods or {}) do
    print((" " .. type_name):gsub(" (.)", string.upper) .. ":" .. name)
  end
end
test("lists", function() end)
LUA
    local standard="assert|collectgarbage|dofile|error|[gs]etmetatable|i?pairs|load|loadfile|next|x?pcall|print"
    standard+="|raw(equal|get|len|set)|require|select|tonumber|tostring|type|warn"
    goldframe test --list 2>&1 | grep -xE '\w+(:\w+)?' | grep -vxE "$standard" | sort
}

ANNOTATIONS=$SOURCE/harness/script/bindings/goldframe.d.lua

@test "goldframe.d.lua annotates every call that is bound, and no other" {
    diff <(bound_calls) <(sed -n 's/^function \([A-Za-z0-9_:]*\)(.*/\1/p' "$ANNOTATIONS" | sort)
}

@test "goldframe.d.lua annotates every field that is bound" {
    local fields
    fields=$(cat "$SOURCE"/harness/script/bindings/*.c | grep -oP '(strcmp\(key, |set_[a-z]+\(lua, |lua_setfield\(lua, -2, )"\K[a-z]\w*')
    [ -n "$fields" ]
    for field in $fields; do
        grep -qE -- "^---@field $field\?? |[{,] $field\??: " "$ANNOTATIONS" || {
            echo "no annotation for the field $field"
            return 1
        }
    done
}

@test "each annotated call says what it does, and has a type for each parameter" {
    awk '/^---[^@]/ { told = 1 }
         /^---@param / { sub(/\?$/, "", $2); typed = typed (typed ? ", " : "") $2 }
         /^function / && (!told || index($0, "(" typed ")") == 0) { print; wrong = 1 }
         /^$/ { told = 0; typed = "" }
         END { exit wrong }' "$ANNOTATIONS"
}
