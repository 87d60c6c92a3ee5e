// TypeScript declares WebAssembly only among the browser's types.
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<object> };
