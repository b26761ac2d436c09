FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    ninja-build zip libcli11-dev libdtl-dev libfmt-dev nlohmann-json3-dev libz3-dev \
    libicu-dev libpugixml-dev spirv-tools spirv-headers libvulkan-dev
# For OSS-Fuzz, clone the repository here instead.
COPY . $SRC/passproof
WORKDIR $SRC/passproof
COPY .clusterfuzzlite/build.sh $SRC/
