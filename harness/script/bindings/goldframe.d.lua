---@meta goldframe
-- goldframe's Lua calls, for editors that use the Lua language server. Tests never load this file.
-- luacheck: ignore

---@alias goldframe.Place string|integer a symbol, "symbol+4", "enemies[2].x" or a CPU address
---@alias goldframe.Names string|string[] functions
---@alias goldframe.Limit integer|string a number, or a share such as "90%"
---@alias goldframe.Rectangle integer[] { x, y, width, height }
---@alias goldframe.Scene fun(m: goldframe.Machine)
---@alias goldframe.Camera fun(): integer, integer
---@alias goldframe.Plane string|"plane_a"|"plane_b"|"window"|"bg0"|"bg1"|"bg2"|"bg3"|"plane"
---@alias goldframe.View goldframe.Plane|"screen"|"palette"|"tiles"|"sprites"|"page0"|"page1"|"page2"|"page3"
---@alias goldframe.Buttons string|"up"|"down"|"left"|"right"|"a"|"b"|"c"|"start"|"select"|"key:space"
---@alias goldframe.Crash "illegal_instruction"|"address_error"|"bad_jump"|"reset"|"fatal_call"
---| "hang"|"lock_up"|"stack_overflow"|"trap"
---@alias goldframe.Hazard string|"all"|"null_access"|"unmapped_access"|"rom_write"|"unaligned_access"|"byte_write"
---| "uninitialised_read"|"array_overrun"|"dma_wrap"|"address_race"|"too_fast_access"|"bad_register"

---@class goldframe.RomOptions
---@field symbols? string the symbol file; default: found beside the ROM, or where its SDK leaves it
---@field emulator? "gpgx"|"mgba"|"openmsx"|"bluemsx"
---@field core? string a libretro core's file
---@field region? "ntsc"|"pal"
---@field battery? string a battery save to start from, which is only read
---@field allow_crash? string Kinds of crash that the game means, such as "reset+bad_jump".
---@field allow_hazard? string Kinds of hazard to accept, such as "null_access+rom_write", or "all".
---@field ram? string|"zero"|"random" How RAM and video memory power on; "random:SEED" picks the bytes.
---@field model? "msx1"|"msx2"|"msx2+" The MSX to run on.
---@field slot? "primary"|"subslot" Where an MSX cartridge sits.
---@field tick? string A function that starts each tick, in place of the end of each wait.
---@field options? table<string, string|number> the emulator's own options

---Names the ROM for the tests that follow. Paths are relative to the test file.
---@param path string
---@param options? goldframe.RomOptions
function rom(path, options) end

---Runs once for the ROM; each of its tests starts from the state that this leaves.
---@param body goldframe.Scene
function setup(body) end

---Declares a test. Its timeout is in seconds.
---@param name string
---@param body goldframe.Scene
---@param options? { timeout?: integer }
function test(name, body, options) end

---Ends the test, the setup's tests or the whole file as skipped.
---@param reason string
function skip(reason) end

---Compares tables by their contents, and pictures by their pixels.
---@param actual any
---@param expected any
---@param message? string
function assert_equal(actual, expected, message) end

---Fails unless the function fails, with `text` in its message. A slip in the test counts only if `text` names it.
---@param body function
---@param text? string
---@return string message
function assert_fails(body, text) end

---Reads a PNG, relative to the test file.
---@param path string
---@return goldframe.Image
function load_image(path) end

---@class goldframe.Machine
---@field frame integer the last frame that ran, from 1 at power-on
---@field frame_cycles integer the main CPU's cycles in a frame
---@field console "megadrive"|"gba"|"msx"|"other"
---@field emulator string
---@field region "ntsc"|"pal"
local Machine = {}

---Runs frames.
---@param frames? integer default 1
function Machine:run(frames) end

---Runs until the condition holds. It is asked before each frame, and the limit is a failure.
---@param condition fun(m: goldframe.Machine): any
---@param max_frames? integer default 3600
function Machine:run_until(condition, max_frames) end

---Runs to the end of the first frame in which the function is entered.
---@param name string
---@param max_frames? integer default 3600
function Machine:run_until_call(name, max_frames) end

---Runs until so many frames have not lagged.
---@param ticks integer
---@param options? { idle?: goldframe.Names }
function Machine:run_ticks(ticks, options) end

---Runs turns of the game's main loop, however many frames they take.
---@param ticks? integer default 1
function Machine:tick(ticks) end

---Runs ticks with the buttons down, then 2 with them up.
---@param buttons string
---@param ticks? integer default 2
function Machine:press_ticks(buttons, ticks) end

---Calls the hook after each frame.
---@param hook goldframe.Scene
---@return fun() stop removes the hook
function Machine:each_frame(hook) end

---Presses the reset button. Frames go on counting.
function Machine:reset() end

---Turns the console off and on. Only the battery save, holds and hooks remain.
function Machine:power_cycle() end

---Adds buttons, such as "right+a" or "p2:start", to those held. It runs no frame.
---@param ... goldframe.Buttons
function Machine:hold(...) end

---Lets go of the buttons, or of all.
---@param ... goldframe.Buttons
function Machine:release(...) end

---Runs frames with the buttons down, then 2 with them up.
---@param buttons goldframe.Buttons
---@param frames? integer default 2
function Machine:press(buttons, frames) end

---Plays a replay file to its end. Its frame 1 is the next to run.
---@param path string
function Machine:replay(path) end

---Lets these kinds of crash pass.
---@param ... goldframe.Crash
function Machine:allow_crash(...) end

---Accepts a kind of hazard, anywhere or only in one function or at one address.
---@param kind goldframe.Hazard
---@param where? string|integer
function Machine:allow_hazard(kind, where) end

---Makes a call of these functions a crash.
---@param ... string
function Machine:crash_on_call(...) end

---Reads a variable by its own type: an enum gives its name, and a struct or an array a table.
---@param place string such as "leader->target.x"
---@return any
function Machine:get(place) end

---Writes a variable by its own type. A table may leave parts out.
---@param place string
---@param value number|boolean|string|table
function Machine:set(place, value) end

---@class goldframe.Call
---@field args any[] to read one that the compiler did not keep is an error
---@field name string
---@field frame integer

---Calls the hook as each call of the function begins, inlined ones too.
---@param name string
---@param hook fun(call: goldframe.Call)
---@param options? { types?: ("u8"|"u16"|"u32"|"s8"|"s16"|"s32")[], convention?: string }
---@return fun() stop removes the hook
function Machine:on_call(name, hook, options) end

---@class goldframe.Write
---@field place string the number that was written, such as "enemies[2].x"
---@field address integer
---@field frame integer
---@field value any
---@field old any
---@field where string such as "add_bullet (game.c:22)"
---@field backtrace? string from last_write

---Calls the hook after each store to the place.
---@param place goldframe.Place
---@param hook fun(write: goldframe.Write)
---@param size? integer bytes; default the place's own
---@return fun() stop removes the hook
function Machine:on_write(place, hook, size) end

---The latest store to the place, with no hook set beforehand; nil if there was none.
---@param place goldframe.Place
---@param size? integer bytes; default the place's own
---@return goldframe.Write?
function Machine:last_write(place, size) end

---A register of the main CPU.
---@param name string such as "d0", "lr" or "hl"
---@return integer
function Machine:register(name) end

---The calls in progress, innermost first.
---@return string
function Machine:backtrace() end

---Runs one function of the game on its CPU. A last argument that is a table has `types`, `result` and `convention`.
---@param name string
---@param ... number|boolean|string|table
---@return any result nil for void
---@return integer cycles
function Machine:call(name, ...) end

---Reads an unsigned 8-bit number.
---@param place goldframe.Place
---@return integer
function Machine:u8(place) end

---Writes an unsigned 8-bit number.
---@param place goldframe.Place
---@param value integer
function Machine:write_u8(place, value) end

---Reads an unsigned 16-bit number.
---@param place goldframe.Place
---@return integer
function Machine:u16(place) end

---Writes an unsigned 16-bit number.
---@param place goldframe.Place
---@param value integer
function Machine:write_u16(place, value) end

---Reads an unsigned 32-bit number.
---@param place goldframe.Place
---@return integer
function Machine:u32(place) end

---Writes an unsigned 32-bit number.
---@param place goldframe.Place
---@param value integer
function Machine:write_u32(place, value) end

---Reads a signed 8-bit number.
---@param place goldframe.Place
---@return integer
function Machine:s8(place) end

---Writes a signed 8-bit number.
---@param place goldframe.Place
---@param value integer
function Machine:write_s8(place, value) end

---Reads a signed 16-bit number.
---@param place goldframe.Place
---@return integer
function Machine:s16(place) end

---Writes a signed 16-bit number.
---@param place goldframe.Place
---@param value integer
function Machine:write_s16(place, value) end

---Reads a signed 32-bit number.
---@param place goldframe.Place
---@return integer
function Machine:s32(place) end

---Writes a signed 32-bit number.
---@param place goldframe.Place
---@param value integer
function Machine:write_s32(place, value) end

---The CPU address of a place.
---@param place goldframe.Place
---@return integer
function Machine:address(place) end

---Bytes as the CPU sees them.
---@param place goldframe.Place
---@param count integer
---@return string
function Machine:bytes(place, count) end

---Bytes of video memory.
---@param offset integer
---@param count integer
---@return string
function Machine:vram(offset, count) end

---The battery save, as a file would hold it.
---@return string
function Machine:battery() end

---The lines that the ROM has printed, oldest first.
---@return string[]
function Machine:log() end

---The bytes taken by "rom", "ram", one kind of RAM, a section or a symbol.
---@param name string
---@return integer
function Machine:size(name) end

---Fails if that takes more bytes than the limit.
---@param name string
---@param limit goldframe.Limit
function Machine:size_budget(name, limit) end

---A picture of the screen or of video memory.
---@param name? goldframe.View default "screen"
---@return goldframe.Image
function Machine:view(name) end

---A plane with its visible part outlined, and the cells that the last frame changed tinted.
---@param plane goldframe.Plane
---@param options? { visible?: boolean, written?: boolean }
---@return goldframe.Image
function Machine:marked_view(plane, options) end

---@class goldframe.Tile
---@field index integer of its pattern
---@field palette integer
---@field flip_x boolean
---@field flip_y boolean
---@field priority boolean
---@field raw integer the name table's entry

---One cell of a plane, counted from 0.
---@param plane goldframe.Plane
---@param column integer
---@param row integer
---@return goldframe.Tile
function Machine:tile(plane, column, row) end

---A column's cells, from the top.
---@param plane goldframe.Plane
---@param column integer
---@return goldframe.Tile[]
function Machine:column(plane, column) end

---The plane's pixel at the screen's top left.
---@param plane goldframe.Plane
---@return integer x
---@return integer y
function Machine:scroll(plane) end

---The number of the bitmap page on the screen.
---@return integer
function Machine:shown_page() end

---@class goldframe.Tolerance
---@field mask? goldframe.Rectangle[] areas to ignore
---@field max_pixels? integer that may differ outside them

---@class goldframe.ViewTolerance: goldframe.Tolerance
---@field view? goldframe.View default "screen"

---Compares the picture, or the screen, with the stored one of that name.
---@param name string
---@param image? goldframe.Image
---@param options? goldframe.Tolerance
---@overload fun(self: goldframe.Machine, name: string, options: goldframe.Tolerance)
function Machine:golden(name, image, options) end

---Runs until the view shows the golden. A new golden is the picture at the limit.
---@param name string
---@param max_frames integer
---@param options? goldframe.ViewTolerance
function Machine:wait_for_golden(name, max_frames, options) end

---One golden for every frame that runs.
---@param name string
---@param scene integer|goldframe.Scene frames, or a function that runs them
---@param options? goldframe.ViewTolerance
function Machine:golden_sequence(name, scene, options) end

---Fails if the picture, or the screen, is further from the reference than so many dB.
---@param reference goldframe.Image|string a picture, or its path
---@param least number
---@param image? goldframe.Image
---@param options? { mask?: goldframe.Rectangle[] }
---@return number decibels
---@overload fun(self: goldframe.Machine, reference: goldframe.Image|string, least: number, options: table): number
function Machine:check_psnr(reference, least, image, options) end

---Counts the frames that were drawn anew, only moved, or repeated.
---@param scene integer|goldframe.Scene frames, or a function that runs them
---@return { frames: integer, rendered: integer, moved: integer, repeated: integer, fps: number }
function Machine:count_pictures(scene) end

---@class goldframe.ScrollOptions
---@field camera? goldframe.Camera gives the world's pixel that the game wants at the top left
---@field start? integer[] with no camera, about where the picture is now: { x, y }

---@class goldframe.ScrollCheckOptions: goldframe.ScrollOptions
---@field line_x? fun(line: integer): integer under parallax, gives the world's x at the left of a line of the screen
---@field transparent? integer the world's colour that stands for clear, as 0xRRGGBB
---@field mask? goldframe.Rectangle[] parts of the world to ignore

---From now on, fails when the visible part of the plane is not the world at the camera.
---@param plane goldframe.Plane
---@param world goldframe.Image|string a picture, or its path
---@param options? goldframe.ScrollCheckOptions
---@return goldframe.ScrollCheck
function Machine:check_scroll(plane, world, options) end

---From now on, gathers what the plane shows into one picture of the world.
---@param plane goldframe.Plane
---@param options? goldframe.ScrollOptions
---@return goldframe.Stitch
function Machine:stitch(plane, options) end

---From now on, fails when the game draws into the page being shown, or flips at a bad moment.
---@param options? { mask?: goldframe.Rectangle[], allow_in_blank?: boolean }
---@return goldframe.PageCheck
function Machine:check_pages(options) end

---@class goldframe.ProfileOptions
---@field functions? goldframe.Names measure only these, which is much faster on openMSX
---@field idle? goldframe.Names all time in these is waiting
---@field video? boolean with `functions`: follow DMA, the Z80's bus and the command engine all the same
---@field z80? boolean profile the Mega Drive's Z80 too
---@field z80_symbols? string the same, with this file's names for its code

---Counts the cycles of the frames that run.
---@param scene integer|goldframe.Scene frames, or a function that runs them
---@param options? goldframe.ProfileOptions
---@return goldframe.Profile
function Machine:profile(scene, options) end

---@class goldframe.FrameLoad
---@field frame integer
---@field busy integer
---@field console_busy integer
---@field lag boolean
---@field engine? integer
---@field dma_bytes? integer
---@field z80_held? integer the 68000's cycles for which it held the Z80's bus
---@field z80_busy? integer the Z80's own cycles

---@class goldframe.Profile
---@field frames goldframe.FrameLoad[]
---@field ticks { frame: integer, frames: integer, busy: integer, console_busy: integer }[]
---@field tick_rate number ticks a second, after the boot
---@field lag_frames integer
---@field console_lag_frames integer those, and the frames whose `console_busy` is more than a frame
---@field stack integer bytes between the highest stack pointer and the lowest
---@field late_transfers integer frames in which a video transfer ended outside the vertical blank
---@field dma_bytes integer the most that DMA moved in one frame
---@field sprites_dropped integer the most lines of one frame that lost a sprite
local Profile = {}

---Holds a function's slowest call, or another figure, to a limit.
---@param name string|"frame"|"engine"|"lag_frames"|"stack"|"late_transfers"|"sprites_dropped"|"picture_rate"|"tick_cycles"|"tick_rate"
---| "dma_bytes"
---| "z80_held"
---| "z80_busy"
---@param limit goldframe.Limit|{ max?: goldframe.Limit, mean?: goldframe.Limit, per_frame?: goldframe.Limit }
function Profile:budget(name, limit) end

---Compares the cycle figures with the stored ones, and fails if they have grown.
---@param name string
---@param options? { tolerance?: goldframe.Limit }
function Profile:golden(name, options) end

---@class goldframe.Cycles
---@field calls integer that lie wholly inside the profile; with none, there is no min, mean or max
---@field self integer
---@field total integer with its callees
---@field per_frame integer the largest total in one frame
---@field min? integer
---@field mean? integer
---@field max? integer
---@field max_frame? integer in which the slowest call ended

---The cycles of a function, a marked section, "frame", "console_busy" or "engine".
---@param name string
---@return goldframe.Cycles
function Profile:cycles(name) end

---@class goldframe.Command
---@field name string such as "HMMM"
---@field operator? string such as "TIMP"
---@field frame integer
---@field start integer cycles into that frame
---@field cycles integer
---@field unfinished boolean it outlasted the profile, and `cycles` ends where that does
---@field page integer
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field source_x integer
---@field source_y integer

---The jobs of the MSX2's command engine, in one frame or in all.
---@param frame? integer
---@return goldframe.Command[]
function Profile:commands(frame) end

---@class goldframe.Dma
---@field frame integer
---@field scanline integer on which it began
---@field bytes integer
---@field runs integer more than 1 if it ran at each horizontal blank, or fed the sound
---@field channel integer
---@field kind "transfer"|"fill"|"copy"|"vblank"|"hblank"|"sound"
---@field source? integer
---@field source_symbol? string
---@field source_offset? integer
---@field target "VRAM"|"CRAM"|"VSRAM"|"palette"|"OAM"|"registers"|"RAM"|"cartridge"|"nothing"
---@field destination integer
---@field destination_symbol? string
---@field destination_offset? integer
---@field caller string
---@field backtrace string

---Each DMA, in one frame or in all.
---@param frame? integer
---@return goldframe.Dma[]
function Profile:dma(frame) end

---@class goldframe.Z80Hold
---@field caller string
---@field backtrace string
---@field holds integer
---@field total integer the 68000's cycles
---@field max integer
---@field max_frame integer

---The places at which the Mega Drive's 68000 took the Z80's bus, the most cycles first.
---@return goldframe.Z80Hold[]
function Profile:z80_holds() end

---Listens to the frames that run.
---@param scene integer|goldframe.Scene frames, or a function that runs them
---@return goldframe.Sound
function Machine:sound(scene) end

---@class goldframe.Note
---@field channel string such as "FM 3"
---@field frame integer in which it began
---@field length integer in frames
---@field pitch string the nearest semitone, such as "A4" or "C#5"; "-" if it has none
---@field hertz number
---@field volume integer at its loudest, in decibels: 0 or less
---@field instrument string
---@field held boolean it was sounding already
---@field slurred boolean the note before changed its pitch, with no new attack

---@class goldframe.Sound
---@field notes goldframe.Note[] in the order of their frames
---@field silent boolean no channel played a note or a sample
local Sound = {}

---Whether a channel played any note or sample.
---@param channel string such as "PSG 1", "DAC" or "FIFO A"
---@return boolean
function Sound:plays(channel) end

---Compares the notes and the samples' loudness with the stored ones.
---@param name string
---@param options? { drift?: integer } frames by which a note may come early or late; default 2
function Sound:golden(name, options) end

---Writes what the emulator played as a WAV file.
---@param path string from the test file's folder
function Sound:save(path) end

---@class goldframe.Image
---@field width integer
---@field height integer
local Image = {}

---A pixel's colour, as 0xRRGGBB. Coordinates count from 0.
---@param x integer
---@param y integer
---@return integer
function Image:pixel(x, y) end

---Whether anything is drawn at a pixel.
---@param x integer
---@param y integer
---@return boolean
function Image:opaque(x, y) end

---A part of the picture.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return goldframe.Image
function Image:crop(x, y, width, height) end

---Writes a PNG, relative to the test file.
---@param path string
function Image:save(path) end

---The peak signal-to-noise ratio against a reference, in dB.
---@param reference goldframe.Image|string a picture, or its path
---@param options? { mask?: goldframe.Rectangle[] }
---@return number
function Image:psnr(reference, options) end

---@class goldframe.ScrollCheck
local ScrollCheck = {}

---Stops checking, before the test ends.
---@return integer frames that were checked
function ScrollCheck:finish() end

---@class goldframe.Stitch
local Stitch = {}

---Stops gathering.
---@return goldframe.Image picture
---@return integer x of its top left in the world
---@return integer y
function Stitch:finish() end

---@class goldframe.PageCheck
local PageCheck = {}

---Stops checking, before the test ends.
---@return integer flips
function PageCheck:finish() end
