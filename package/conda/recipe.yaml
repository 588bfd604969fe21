# `scripts/package conda` builds this. It first fetches Debian's sources of libcsv and md4c, which are compiled in.
package:
  name: docalc
  version: 0.1.0

source:
  - path: ../..
  - path: ../../build-packages/sources
    target_directory: sources
    use_gitignore: false

build:
  script:
    - cmake -S sources/md4c -B sources/md4c/build -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DCMAKE_INSTALL_PREFIX="$PWD/static"
      -DCMAKE_INSTALL_LIBDIR=lib
    - cmake --build sources/md4c/build --target install
    - $CC $CFLAGS -c sources/libcsv/libcsv.c
    - $AR rcs static/lib/libcsv.a libcsv.o
    - export CXXFLAGS="$CXXFLAGS -isystem $PWD/sources/libcsv" LDFLAGS="$LDFLAGS -L$PWD/static/lib"
    - export PKG_CONFIG_PATH=$PWD/static/lib/pkgconfig:$PKG_CONFIG_PATH CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
    - $PYTHON -m pip install . --no-deps --no-build-isolation -C cmake.define.Boost_NO_BOOST_CMAKE=ON
      -C cmake.define.CMAKE_CXX_STANDARD_LIBRARIES=-liconv

requirements:
  build: ["${{ compiler('c') }}", "${{ compiler('cxx') }}", "${{ stdlib('c') }}", cmake <4, ninja, pkg-config]
  host:
    [cli11, eigen, expat, fast_float, fmt, gmp, libboost-headers, libcurl, libiconv, libpq, libutf8proc, libzip,
     nlohmann_json, pip, pybind11, python, readstat, scikit-build-core, zlib]
  run: [graphviz, libduckdb >=1.3, libxgboost * cpu*, python, readstat]

tests:
  - files:
      source: [examples/]
    script:
      - docalc derive examples/smoking.causal | grep 'is identifiable'
      - docalc graph draw examples/smoking.causal | grep '<svg'
      - docalc estimate examples/fitness.causal --data examples/fitness.csv --query 'E[Pressure | do(Exercise=5)]'
      - python -c 'import docalc; assert docalc.derive("examples/smoking.causal").status == "identified"'

about:
  summary: A do-calculus engine that proves its answers
  license: MIT AND LGPL-2.1-or-later AND MPL-2.0 AND BSL-1.0 AND BSD-3-Clause
  license_file: [LICENSE, sources/libcsv/COPYING.LESSER, sources/md4c/LICENSE.md]
