#pragma once

#include <cstddef>
#include <cstdint>

/// Null under an engine that is not libFuzzer, which then calls no custom mutator either.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                      std::size_t room);
