; Writes to each sound chip in every frame. It is a cartridge for the KonamiSCC mapper.
        .module chips

VDP_STATUS = 0x99
PSG        = 0xA0
MUSIC      = 0x7C
SCC_SWITCH = 0x9000
SCC        = 0x9800

        .area   _DATA
_ticks::.ds     1

        .area   _CODE
; A tone on the PSG's first channel, at full volume.
_main:: di
        ld      bc, #7 << 8 | PSG
        ld      a, #0xBE
        call    write_register
        ld      b, #8
        ld      a, #15
        call    write_register
        ld      b, #0
        ld      a, #254
        call    write_register
        ; The next frame's first write goes to the register that is selected here. Interrupts stay off, since the
        ; BIOS would select another.
1$:     ld      a, #2
        out     (PSG), a
2$:     in      a, (VDP_STATUS)
        rlca
        jr      nc, 2$
        ld      hl, #_ticks
        inc     (hl)
        ld      a, (hl)
        out     (PSG + 1), a
        ; The envelope restarts though its shape is the same.
        ld      bc, #13 << 8 | PSG
        xor     a
        call    write_register
        ld      bc, #0x10 << 8 | MUSIC
        ld      a, (hl)
        call    write_register
        ; The SCC takes only the second write, which goes through a mirror.
        ld      a, #2
        ld      (SCC_SWITCH), a
        ld      (SCC + 0x80), a
        ld      a, #0x3F
        ld      (SCC_SWITCH), a
        ld      a, (hl)
        ld      (SCC + 0x192), a
        jr      1$

; Puts A in register B of the chip whose first port is C.
write_register:
        out     (c), b
        inc     c
        out     (c), a
        dec     c
        ret
