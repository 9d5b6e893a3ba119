; Planted cases for the cycle tap, in assembly so that each cycle is known. Every frame it calls the function
; in `work`, and then the one in `wait`: a test writes their addresses there.
        .module flow

JIFFY   = 0xFC9E
H_KEYI  = 0xFD9A                ; the BIOS calls this at each interrupt
H_TIMI  = 0xFD9F                ; the BIOS calls this at each vertical blank
LABEL   = 0xF931                ; names a section
VDP     = 0x99
JP      = 0xC3
LINE_INTERRUPT = 0x10           ; in the VDP's register 0

        .area   _DATA
_work:: .ds     2
_wait:: .ds     2
_ticks::.ds     2
_flag:: .ds     1
_inputs::.ds    4
_in_ram::.ds    4

        .area   _CODE
_main:: ld      hl, #_nothing
        ld      (_work), hl
        ld      hl, #_wait_by_halt
        ld      (_wait), hl
        di
        ld      a, #JP
        ld      (H_TIMI), a
        ld      hl, #_on_blank
        ld      (H_TIMI + 1), hl
        ei
1$:     ld      hl, (_work)
        call    _call_hl
        ld      hl, (_wait)
        call    _call_hl
        ld      hl, (_ticks)
        inc     hl
        ld      (_ticks), hl
        jr      1$

_call_hl::
        jp      (hl)

_on_blank::
        ld      hl, #_flag
        ld      (hl), #1
        ret

_nothing::
        ret

_counted_loop::
        ld      b, #100
1$:     nop
        djnz    1$
        ret

_leaf:: nop
        ret

_leaf_with_interrupts::
        ei
        nop
        nop
        ret

_halt_with_interrupts::
        ei
        halt
        ret

_tail_caller::
        nop
        jp      _leaf

; Calls itself, four deep.
_recurse_four::
        ld      a, #4
        call    _recurse
        ret
_recurse::
        dec     a
        call    nz, _recurse
        ret

; Its loop goes back to its first instruction, which is no new call.
_loops_to_entry_five::
        ld      a, #5
        call    _loops_to_entry
        ret
_loops_to_entry::
        dec     a
        jp      nz, _loops_to_entry
        ret

; Longer than a frame, so that an interrupt breaks into it.
_slow:: ld      de, #3000
1$:     dec     de
        ld      a, d
        or      e
        jr      nz, 1$
        ret

; Puts "call _leaf; ret" in RAM, and runs it.
_run_from_ram::
        ld      hl, #1$
        ld      de, #_in_ram
        ld      bc, #4
        ldir
        call    _in_ram
        ret
1$:     call    _leaf
        ret

; One section in each of MSXgl's two conventions.
_sections::
        ld      a, #7
        in      a, (0x2C)
        ld      hl, #1$
        ld      (LABEL), hl
        out     (0x2C), a
        ld      (LABEL), hl
        out     (0x2D), a
        ld      a, #7
        out     (0x2C), a
        ret
1$:     .asciz  "physics"

; The first joystick by each kind of input instruction, and then a register that holds the same idle value.
_read_joystick::
        di
        ld      a, #15
        out     (0xA0), a
        ld      a, #0x8F
        out     (0xA1), a
        ld      a, #14
        out     (0xA0), a
        in      a, (0xA2)
        ld      hl, #_inputs
        ld      (hl), a
        inc     hl
        ld      c, #0xA2
        in      e, (c)
        ld      (hl), e
        inc     hl
        ini
        or      #0x3F
        ld      e, a
        xor     a
        out     (0xA0), a
        ld      a, e
        out     (0xA1), a
        in      a, (0xA2)
        ld      (hl), a
        ei
        ret

_wait_by_halt::
        halt
        ret

_wait_by_flag::
        xor     a
        ld      (_flag), a
1$:     ld      a, (_flag)
        or      a
        jr      z, 1$
        ret

_wait_by_jiffy::
        ld      hl, #JIFFY
        ld      a, (hl)
1$:     cp      (hl)
        ret     nz
        jr      1$

; With interrupts off, so that the BIOS does not take the flag first.
_wait_by_register::
        di
1$:     in      a, (VDP)
        rlca
        jr      nc, 1$
        ei
        ret

; Through a function, for the edge at which status register 2 says that the blank has begun.
_wait_by_call::
1$:     call    _read_status_2
        and     #0x40
        jr      nz, 1$
2$:     call    _read_status_2
        and     #0x40
        jr      z, 2$
        ret
_read_status_2::
        di
        ld      a, #2
        out     (VDP), a
        ld      a, #0x80 + 15
        out     (VDP), a
        in      a, (VDP)
        push    af
        xor     a
        out     (VDP), a
        ld      a, #0x80 + 15
        out     (VDP), a
        pop     af
        ei
        ret

; It ends at the blank, but counts on the way: that is work.
_count_until_flag::
        xor     a
        ld      (_flag), a
1$:     inc     de
        ld      a, (_flag)
        or      a
        jr      z, 1$
        ret

_spin_with_interrupts_off::
        di
1$:     jr      1$

; Gives each register a value of its own, and stays so.
_fill_registers::
        di
        ld      a, #0x85
        ld      i, a
        ld      r, a
        ld      hl, #0x1112
        push    hl
        pop     af
        ld      bc, #0x1314
        ld      de, #0x1516
        ld      hl, #0x1718
        ex      af, af'
        exx
        ld      hl, #0x0102
        push    hl
        pop     af
        ld      bc, #0x0304
        ld      de, #0x0506
        ld      hl, #0x0708
        ld      ix, #0x090A
        ld      iy, #0x0B0C
_registers_filled::
        jr      _registers_filled

; Halts until the VDP's interrupt for line 150, which the BIOS's hook H_KEYI then turns off.
_halt_for_line::
        di
        ld      a, #JP
        ld      (H_KEYI), a
        ld      hl, #end_line_interrupt
        ld      (H_KEYI + 1), hl
        ld      a, #150
        out     (VDP), a
        ld      a, #0x80 + 19
        out     (VDP), a
        ld      a, #LINE_INTERRUPT
        call    set_mode_0
        ei
        halt
        ret

end_line_interrupt:
        xor     a
set_mode_0:
        out     (VDP), a
        ld      a, #0x80 + 0
        out     (VDP), a
        ret
