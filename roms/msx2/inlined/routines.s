; Routines with labels inside them, and a poll of the command engine. A test sets how long the CPU works
; between starting a command and waiting for it, by writing `lead_in`.
        .module routines

VDP      = 0x99
INDIRECT = 0x9B

        .area   _DATA
_lead_in::.ds   1
_extra:: .ds    1

        .area   _CODE
_main:: di
        ld      a, #0x06                ; SCREEN 5, which has a command engine
        out     (VDP), a
        ld      a, #0x80
        out     (VDP), a
        ei
main_loop::
        halt
        call    clear
        call    draw
        jr      main_loop

clear:: ld      c, #5
next_row::
        ld      b, #10
next_cell::
        djnz    next_cell
        dec     c
        jr      nz, next_row
        jp      finish

draw::  di
        ld      a, #36
        out     (VDP), a
        ld      a, #0x80 + 17
        out     (VDP), a
        ld      hl, #fill
        ld      bc, #11 * 256 + INDIRECT
        otir
        ei
        ld      a, (_lead_in)
        call    work
        call    wait_for_engine
        ret

; Only jumped to, but from another routine.
finish::ret

work::  inc     a
1$:     dec     a
        jr      nz, 1$
        ret

wait_for_engine::
        ld      a, (_extra)
        call    work
1$:     di
        ld      a, #2
        out     (VDP), a
        ld      a, #0x80 + 15
        out     (VDP), a
        in      a, (VDP)
        rra
        ld      a, #0
        out     (VDP), a
        ld      a, #0x80 + 15
        ei
        out     (VDP), a
        jr      c, 1$
        ret

fill::  .dw     0, 0, 64, 32
        .db     0x11, 0, 0xC0
