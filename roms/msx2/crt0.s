; Start-up code of a 32 KB cartridge at 0x4000. main() starts with interrupts on, on the BIOS's stack.
        .module crt0
        .globl  _main
        .globl  s__DATA, l__DATA, s__INITIALIZED, s__INITIALIZER, l__INITIALIZER

ENASLT  = 0x0024                ; maps slot A at address HL
RSLREG  = 0x0138                ; reads the primary slot register
EXPTBL  = 0xFCC1                ; per primary slot: 0x80 if it is expanded
SLTTBL  = 0xFCC5                ; per primary slot: its secondary slot register

        .area   _HEADER (ABS)
        .org    0x4000
        .ascii  "AB"
        .dw     start
        .dw     0, 0, 0, 0, 0, 0

        .area   _CODE
start::
        ; The BIOS maps only our first 16 KB. Give 0x8000 the slot that 0x4000 has.
        call    RSLREG
        rrca
        rrca
        and     #0x03
        ld      c, a
        ld      b, #0
        ld      hl, #EXPTBL
        add     hl, bc
        or      (hl)
        ld      hl, #SLTTBL
        add     hl, bc
        ld      c, a
        ld      a, (hl)
        and     #0x0C
        or      c
        ld      h, #0x80
        call    ENASLT

        ld      hl, #s__DATA
        ld      bc, #l__DATA
clear:  ld      a, b
        or      c
        jr      z, copy
        ld      (hl), #0
        inc     hl
        dec     bc
        jr      clear

copy:   ld      bc, #l__INITIALIZER
        ld      a, b
        or      c
        jr      z, run
        ld      de, #s__INITIALIZED
        ld      hl, #s__INITIALIZER
        ldir

run:    call    statics
        ei
        call    _main
stop:   halt
        jr      stop

        ; The linker lays areas out in the order in which it first meets them.
        .area   _HOME
        .area   _INITIALIZER
        ; SDCC sets a function's static variables with code, which it puts in this area.
        .area   _GSINIT
statics:
        .area   _GSFINAL
        ret
        .area   _DATA
        .area   _INITIALIZED
