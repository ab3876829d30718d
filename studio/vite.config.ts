import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of a host.
  base: "./",
  build: { target: "es2022", chunkSizeWarningLimit: 1000 },
  worker: { format: "es" },
  // The gallery is the repository's examples.
  server: { fs: { allow: [".."] } },
});
