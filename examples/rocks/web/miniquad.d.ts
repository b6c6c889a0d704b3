// What gl.js and sapp_jsutils.js define.

declare function load(path: string): void;
declare function js_object(text: string | null): number;
declare function get_js_object(object: number): string;
declare function miniquad_add_plugin(plugin: {
  name: string;
  version: number;
  register_plugin: (imports: { env: object }) => void;
}): void;
