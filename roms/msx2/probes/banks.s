; An ASCII8 MegaROM of four banks and a battery. Every frame it calls two banks' functions at 0x8000.
        .module banks

BANK_AT_8000 = 0x7000
BATTERY      = 4                ; the first bank past the ROM's

        .area   _DATA
_answers::.ds   2
_boots::.ds     1               ; as the battery has counted them

        .area   _CODE
_main:: ld      a, #BATTERY
        ld      (BANK_AT_8000), a
        ld      hl, #0x8000
        inc     (hl)
        ld      a, (hl)
        ld      (_boots), a
1$:     halt
        ld      a, #2
        call    _call_bank
        ld      (_answers), a
        ld      a, #3
        call    _call_bank
        ld      (_answers + 1), a
        jr      1$

_call_bank::
        ld      (BANK_AT_8000), a
        call    0x8000
        ret

_helper::
        ret

        .area   _BANKS (ABS)
        .org    0x8000
_in_bank_2::
        ld      a, #22
        ret

; The image has this bank at 0xA000, but it runs at 0x8000. Its call lies under the other bank's return.
_in_bank_3 == 0x38000
        .org    0xA000
        ld      a, #33
        call    _helper
        nop
        ret
