// The types of the module that Emscripten writes. The build copies this file beside it.
interface Module {
  progress: (text: string) => void;
  graphviz: (dot: string, engine: string) => string;
  _docalc_start: () => number;
  _docalc_run: (request: number) => number;
  _free: (address: number) => void;
  UTF8ToString: (address: number) => string;
  stringToNewUTF8: (text: string) => number;
  FS: {
    mkdirTree: (path: string) => void;
    chdir: (path: string) => void;
    writeFile: (path: string, content: string | Uint8Array) => void;
    unlink: (path: string) => void;
  };
}

export default function createModule(settings: { wasmBinary: Uint8Array | undefined }): Promise<Module>;
