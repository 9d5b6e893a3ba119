-- For the MSX2 layer tests: the art as the PNG files have it, a plain compositor, and the stage ROM's controls.
local WIDTH, HEIGHT = 256, 212
local OBJECT_SIZE, IMAGE_SIZE, PAGE_SIZE = 6, 6, 0x8000
local layers = { WIDTH = WIDTH, HEIGHT = HEIGHT, METHODS = { fast = 0, three_step = 1, ["or"] = 2 } }

-- A pixel is a three-character string, its red, green and blue from 0 to 7. Clear pixels are nil.
local BLACK = "000"
local function colour(rgb)
  return string.format("%d%d%d", rgb >> 21 & 7, rgb >> 13 & 7, rgb >> 5 & 7)
end

local function cut(picture, left, width)
  local image = { width = width, height = picture.height }
  for y = 0, picture.height - 1 do
    image[y] = {}
    for x = 0, width - 1 do
      image[y][x] = picture:opaque(left + x, y) and colour(picture:pixel(left + x, y)) or nil
    end
  end
  return image
end

-- `files` are as the converter gets them: a name, or a name and a count of frames.
local function load_art(symbol, folder, foreground, files)
  local art = { symbol = symbol, foreground = cut(load_image(folder .. foreground .. ".png"), 0, WIDTH), images = {} }
  for _, file in ipairs(files) do
    local picture, frames = load_image(folder .. file[1] .. ".png"), file[2] or 1
    art[file[1]] = #art.images + 1
    for frame = 0, frames - 1 do
      table.insert(art.images, cut(picture, frame * picture.width // frames, picture.width // frames))
    end
  end
  return art
end

function layers.space_art()
  return load_art("space_images", "../../roms/msx2/art/", "cockpit", {
    { "planet" }, { "rock" }, { "shot" }, { "spare" }, { "game_over" },
    { "ship", 2 }, { "saucer", 2 }, { "wasp", 2 }, { "blast", 3 }, { "digits", 10 },
  })
end

function layers.colors_art()
  return load_art("colors_images", "../../roms/msx2/stage/art/", "hoops",
    { { "dot" }, { "pole" }, { "beam" }, { "block" }, { "slab" } })
end

local function read_palette(m)
  local view, palette = m:view("palette"), {}
  for index = 0, 15 do
    palette[index] = colour(view:pixel(index * view.width // 16, 0))
  end
  return palette
end

-- Stars, then the objects in order, then the foreground. Gives a string for each line.
local function compose(art, palette, objects, stars)
  local drawn = {}
  local function put(x, y, pixel)
    drawn[y] = drawn[y] or {}
    drawn[y][x] = pixel
  end
  for i = #stars, 1, -1 do
    put(stars[i].x, stars[i].y, palette[stars[i].color])
  end
  for _, object in ipairs(objects) do
    local image = art.images[object.image]
    for y = 0, image and image.height - 1 or -1 do
      for x, pixel in pairs(image[y]) do
        put(object.x + x, object.y + y, pixel)
      end
    end
  end

  local lines, line, nothing = {}, {}, {}
  for y = 0, HEIGHT - 1 do
    local over, under = art.foreground[y], drawn[y] or nothing
    for x = 0, WIDTH - 1 do
      line[x + 1] = over[x] or under[x] or BLACK
    end
    lines[y] = table.concat(line)
  end
  return lines
end

-- Gives a function that fails unless the page being shown is the plain compositor's picture of a scene.
function layers.checker(m, art)
  local palette, pairs_of = read_palette(m), {}
  for byte = 0, 255 do
    pairs_of[string.char(byte)] = palette[byte >> 4] .. palette[byte & 15]
  end
  return function(objects, stars, label)
    local lines = compose(art, palette, objects, stars or {})
    local page = m:vram(m:shown_page() * PAGE_SIZE, HEIGHT * WIDTH // 2):gsub(".", pairs_of)
    for y = 0, HEIGHT - 1 do
      local line = page:sub(3 * y * WIDTH + 1, 3 * (y + 1) * WIDTH)
      for x = 0, line ~= lines[y] and WIDTH - 1 or -1 do
        local shown, wanted = line:sub(3 * x + 1, 3 * x + 3), lines[y]:sub(3 * x + 1, 3 * x + 3)
        assert(shown == wanted, string.format("%s: (%d, %d) is RGB %s, not %s", label, x, y, shown, wanted))
      end
    end
  end
end

-- A ROM's `objects`, with images numbered from 1.
function layers.read_objects(m, art, count)
  local bytes, first_image, objects = m:bytes("objects", count * OBJECT_SIZE), m:address(art.symbol), {}
  for i = 1, count do
    local image, x, y = string.unpack("<I2i2i2", bytes, (i - 1) * OBJECT_SIZE + 1)
    objects[i] = { image = image ~= 0 and (image - first_image) // IMAGE_SIZE + 1 or nil, x = x, y = y }
  end
  return objects
end

function layers.read_stars(m, count)
  local bytes, stars = m:bytes("stars", 3 * count), {}
  for i = 1, count do
    local x, y, color = bytes:byte(3 * i - 2, 3 * i)
    stars[i] = { x = x, y = y, color = color }
  end
  return stars
end

-- Each write is a trip to the emulator, so only the words that differ are written.
local function write_bytes(m, symbol, parts)
  local bytes = table.concat(parts)
  local before, address = m:bytes(symbol, #bytes + 3), m:address(symbol)
  bytes = bytes .. before:sub(-3)
  for at = 1, #bytes - 3, 4 do
    if bytes:sub(at, at + 3) ~= before:sub(at, at + 3) then
      m:write_u32(address + at - 1, (string.unpack("<I4", bytes, at)))
    end
  end
end

local function wait_for_stage(m)
  m:run_until(function() return m:u8("shown") == 1 end, 600)
end

function layers.start_stage(m)
  -- RAM holds anything until the cartridge has started.
  m:run_until_call("layers_flip", 600)
  wait_for_stage(m)
end

-- Has a stage ROM draw and show one picture.
function layers.show(m, art, method, objects, stars)
  local first_image, parts = m:address(art.symbol), {}
  for i, object in ipairs(objects) do
    local image = object.image and first_image + (object.image - 1) * IMAGE_SIZE or 0
    parts[i] = string.pack("<I2i2i2", image, object.x, object.y)
  end
  write_bytes(m, "objects", parts)
  parts = {}
  for i, star in ipairs(stars or {}) do
    parts[i] = string.char(star.x, star.y, star.color)
  end
  write_bytes(m, "stars", parts)
  m:write_u8("object_count", #objects)
  m:write_u8("star_count", #parts)
  m:write_u8("method", layers.METHODS[method])
  m:write_u8("shown", 0)
  wait_for_stage(m)
end

return layers
