export * from "../three-parts.js";
