#pragma once

#include "passproof/fuzz/languages/spirv/mutate/additions/host.h"

// What SPIR-V has and the generator's IR does not. Unlike a respelling, an addition changes what a
// program reads and writes, and it knows the generator's conventions. Each keeps the program
// defined and free of races. To add one, write such a function and list it in additions.cpp.

namespace passproof::fuzz::spirv_edits {

// images.cpp
void addStorageImage(Host& host);
void addFetches(Host& host);
void addSamples(Host& host);
void addDerivatives(Host& host);

// buffers.cpp
void addPhysicalBuffers(Host& host);
void addArrayOfBuffers(Host& host);

// promises.cpp
void addFloatModes(Host& host);
void promiseAlignment(Host& host);
void promiseAccesses(Host& host);
void promisePurity(Host& host);

/// Gives a generated module some of them.
Words withAdditions(Words words, ByteSource source);

} // namespace passproof::fuzz::spirv_edits
