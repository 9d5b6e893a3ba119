/* Code and constants stay in ROM. Variables and IWRAM_CODE go to the fast RAM, EWRAM_DATA to the large one. */
ENTRY(_start)

MEMORY {
    rom (rx) : ORIGIN = 0x08000000, LENGTH = 32M
    iwram (rwx) : ORIGIN = 0x03000000, LENGTH = 32K
    ewram (rw) : ORIGIN = 0x02000000, LENGTH = 256K
}

/* The BIOS keeps the top of IWRAM; these are its own defaults. */
__sp_irq = 0x03007FA0;
__sp_usr = 0x03007F00;

SECTIONS {
    .text : {
        KEEP(*(.header))
        *(.text .text.* .glue_7 .glue_7t .v4_bx)
    } > rom
    .rodata : { *(SORT_BY_ALIGNMENT(.rodata*)) . = ALIGN(4); } > rom

    .iwram : ALIGN(4) {
        __iwram_start = .;
        *(.iwram .iwram.*)
        . = ALIGN(4);
    } > iwram AT > rom
    __iwram_load = LOADADDR(.iwram);
    .data : ALIGN_WITH_INPUT {
        *(.data .data.*)
        . = ALIGN(4);
        __iwram_end = .;
    } > iwram AT > rom

    /* These are aligned to megabytes, so they come last, with everything else in the gap before them. */
    .voxel_far : { *(.voxel_far) } > rom
    .voxel_near : { *(.voxel_near) } > rom

    .bss (NOLOAD) : ALIGN(4) {
        __bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        __bss_end = .;
    } > iwram
    .sbss (NOLOAD) : { *(.sbss .sbss.*) } > ewram

    /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
}

ASSERT(__bss_end + 1K <= __sp_usr, "IWRAM is full: less than 1 KiB is left for the stack")
