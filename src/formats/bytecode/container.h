/* The facts of MLIR's bytecode container that its reader and its writer share. */
#ifndef HLO_FORMATS_BYTECODE_CONTAINER_H
#define HLO_FORMATS_BYTECODE_CONTAINER_H

#define HLO_BC_MAGIC "ML\xEFR"
/* A portable artifact's producer is this, and its version. */
#define HLO_BC_STABLEHLO "StableHLO_v"

/* The version of the container that brought each feature. */
enum {
    HLO_BC_DIALECT_VERSIONS = 1,
    HLO_BC_NESTED_SECTIONS = 2,
    HLO_BC_USE_ORDERS = 3,
    HLO_BC_OPTIONAL_LOCATIONS = 4,
    HLO_BC_PROPERTIES = 5,
    HLO_BC_NATIVE_SEGMENTS = 6,
    HLO_BC_NEWEST = 6,
};

enum {
    HLO_BC_STRING_SECTION,
    HLO_BC_DIALECT_SECTION,
    HLO_BC_ENTRY_SECTION, /* attributes, then types */
    HLO_BC_ENTRY_SIZE_SECTION,
    HLO_BC_IR_SECTION,
    HLO_BC_RESOURCE_SECTION,
    HLO_BC_RESOURCE_SIZE_SECTION,
    HLO_BC_DIALECT_VERSION_SECTION,
    HLO_BC_PROPERTY_SECTION,
    HLO_BC_SECTION_COUNT,
};

/* The parts that an op may have. */
enum {
    HLO_BC_HAS_ATTRIBUTES = 1 << 0,
    HLO_BC_HAS_RESULTS = 1 << 1,
    HLO_BC_HAS_OPERANDS = 1 << 2,
    HLO_BC_HAS_SUCCESSORS = 1 << 3,
    HLO_BC_HAS_REGIONS = 1 << 4,
    HLO_BC_HAS_USE_ORDERS = 1 << 5,
    HLO_BC_HAS_PROPERTIES = 1 << 6,
};

/* The codes of the builtin dialect's attributes. */
enum {
    HLO_BC_ARRAY,
    HLO_BC_DICT,
    HLO_BC_STRING,
    HLO_BC_TYPED_STRING,
    HLO_BC_FLAT_SYMBOL,
    HLO_BC_NESTED_SYMBOL,
    HLO_BC_TYPE,
    HLO_BC_UNIT,
    HLO_BC_INTEGER,
    HLO_BC_FLOAT,
    HLO_BC_CALL_LOCATION,
    HLO_BC_FILE_LOCATION,
    HLO_BC_FUSED_LOCATION,
    HLO_BC_LABELLED_FUSED_LOCATION,
    HLO_BC_NAME_LOCATION,
    HLO_BC_UNKNOWN_LOCATION,
    HLO_BC_RESOURCE,
    HLO_BC_DENSE_ARRAY,
    HLO_BC_DENSE,
    HLO_BC_DENSE_STRINGS,
    HLO_BC_SPARSE,
    HLO_BC_DISTINCT,
    HLO_BC_RANGE_LOCATION,
};

/* A size or a bound that is not known. */
#define HLO_BC_DYNAMIC INT64_MIN

#endif
