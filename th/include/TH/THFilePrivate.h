/* The inside of a THFile, for code that adds a kind of file. */
#ifndef TH_FILE_PRIVATE_INC
#define TH_FILE_PRIVATE_INC

#include "THFile.h"
#include "THGeneral.h"
#include "THHalf.h"

/* A kind of file starts its own struct with this one. */
struct THFile__ {
    struct THFileVTable *vtable;
    int isQuiet;
    int isReadable;
    int isWritable;
    int isBinary;
    int isAutoSpacing;
    int hasError;
};

#define TH_FILE_TYPED_SLOTS_(verb) \
    size_t (*verb##Byte)(THFile *, unsigned char *, size_t); \
    size_t (*verb##Char)(THFile *, char *, size_t); \
    size_t (*verb##Short)(THFile *, short *, size_t); \
    size_t (*verb##Int)(THFile *, int *, size_t); \
    size_t (*verb##Long)(THFile *, long *, size_t); \
    size_t (*verb##Float)(THFile *, float *, size_t); \
    size_t (*verb##Double)(THFile *, double *, size_t); \
    size_t (*verb##Half)(THFile *, THHalf *, size_t)

/* Each entry serves the function of that name in THFile.h, in its Raw form if it has one. */
struct THFileVTable {
    int (*isOpened)(THFile *);
    TH_FILE_TYPED_SLOTS_(read);
    size_t (*readString)(THFile *, const char *, char **);
    TH_FILE_TYPED_SLOTS_(write);
    size_t (*writeString)(THFile *, const char *, size_t);
    void (*synchronize)(THFile *);
    void (*seek)(THFile *, size_t);
    void (*seekEnd)(THFile *);
    size_t (*position)(THFile *);
    void (*close)(THFile *);
    void (*free)(THFile *);
};

#undef TH_FILE_TYPED_SLOTS_

#endif
