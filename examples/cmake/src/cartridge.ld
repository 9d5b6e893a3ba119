ENTRY(main)

SECTIONS {
    .text 0x08000000 : {
        /* As much of a header as emulators ask for: a branch over it, and its fixed byte. */
        LONG(0xEA000000 + (main - 0x08000008) / 4)
        . = 0xB2;
        BYTE(0x96)
        . = 0xC0;
        *(.text* .rodata*)
    }
    .bss 0x03000000 : { *(.bss*) }
}
