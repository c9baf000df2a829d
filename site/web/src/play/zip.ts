// The part of the ZIP library that the playground uses, loaded when it is first needed.

export { unzipSync, zipSync } from "fflate";
