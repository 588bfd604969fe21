# docalc's own CMake builds the library, with the flags of every other build.
all:
	sh ../tools/build

clean:
	rm -f docalc.so
