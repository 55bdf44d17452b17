/* The enums and structs of the HLO dialects, with the code that each dialect gives them. */
#ifndef HLO_FORMATS_BYTECODE_HLO_CODES_H
#define HLO_FORMATS_BYTECODE_HLO_CODES_H

enum { HLO_BC_IN_STABLEHLO, HLO_BC_IN_MHLO, HLO_BC_IN_CHLO, HLO_BC_IN_VHLO, HLO_BC_HLO_DIALECTS };

typedef struct {
    const char *mnemonic;
    int codes[HLO_BC_HLO_DIALECTS]; /* -1 where a dialect lacks it */
    const char *const *choices;     /* of an enum, by value; "" is none */
    /* Of a struct. Each is a letter, a space and a name. The letters are i for an integer, l for a
     * list of them, b for a boolean byte, n for a boolean number, d for a double, t for a type,
     * a for an attribute and s for a list of sizes. */
    const char *const *fields;
} hlo_bc_record;

/* Ends with a NULL mnemonic. A struct that has grown is followed by its older form. */
extern const hlo_bc_record hlo_bc_records[];

#endif
