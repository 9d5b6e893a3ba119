#include "base/memory.h"
#include "console/msx/msx.h"

/* The entries that games call, and the two hooks of the interrupt handler, by the standard's names. */
static const struct {
    uint16_t address;
    const char *name;
} entries[] = {
    {0x0000, "CHKRAM"}, {0x0008, "SYNCHR"}, {0x000C, "RDSLT"},  {0x0010, "CHRGTR"}, {0x0014, "WRSLT"},
    {0x0018, "OUTDO"},  {0x001C, "CALSLT"}, {0x0020, "DCOMPR"}, {0x0024, "ENASLT"}, {0x0028, "GETYPR"},
    {0x0030, "CALLF"},  {0x0038, "KEYINT"}, {0x003B, "INITIO"}, {0x003E, "INIFNK"}, {0x0041, "DISSCR"},
    {0x0044, "ENASCR"}, {0x0047, "WRTVDP"}, {0x004A, "RDVRM"},  {0x004D, "WRTVRM"}, {0x0050, "SETRD"},
    {0x0053, "SETWRT"}, {0x0056, "FILVRM"}, {0x0059, "LDIRMV"}, {0x005C, "LDIRVM"}, {0x005F, "CHGMOD"},
    {0x0062, "CHGCLR"}, {0x0069, "CLRSPR"}, {0x006C, "INITXT"}, {0x006F, "INIT32"}, {0x0072, "INIGRP"},
    {0x0075, "INIMLT"}, {0x0078, "SETTXT"}, {0x007B, "SETT32"}, {0x007E, "SETGRP"}, {0x0081, "SETMLT"},
    {0x0084, "CALPAT"}, {0x0087, "CALATR"}, {0x008A, "GSPSIZ"}, {0x008D, "GRPPRT"}, {0x0090, "GICINI"},
    {0x0093, "WRTPSG"}, {0x0096, "RDPSG"},  {0x009C, "CHSNS"},  {0x009F, "CHGET"},  {0x00A2, "CHPUT"},
    {0x00B7, "BREAKX"}, {0x00C0, "BEEP"},   {0x00C3, "CLS"},    {0x00C6, "POSIT"},  {0x00CC, "ERAFNK"},
    {0x00D5, "GTSTCK"}, {0x00D8, "GTTRIG"}, {0x00DB, "GTPAD"},  {0x00DE, "GTPDL"},  {0x0132, "CHGCAP"},
    {0x0135, "CHGSND"}, {0x0138, "RSLREG"}, {0x013B, "WSLREG"}, {0x013E, "RDVDP"},  {0x0141, "SNSMAT"},
    {0x0156, "KILBUF"}, {0x015C, "SUBROM"}, {0x015F, "EXTROM"}, {0x016B, "BIGFIL"}, {0x016E, "NSETRD"},
    {0x0171, "NSTWRT"}, {0x0174, "NRDVRM"}, {0x0177, "NWRVRM"}, {0xFD9A, "H_KEYI"}, {0xFD9F, "H_TIMI"},
};

const char *gf_msx_bios_name(uint32_t address) {
    for (size_t i = 0; i < GF_COUNT(entries); i++)
        if (entries[i].address == address)
            return entries[i].name;
    return NULL;
}
