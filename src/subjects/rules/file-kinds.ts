import { posix } from 'node:path';

/** By whole name, since anybody can end the name of a source file in `.lock`. */
const LOCK_FILES = new Set(
  `.terraform.lock.hcl bun.lock cargo.lock composer.lock conan.lock deno.lock flake.lock gemfile.lock go.sum
  gradle.lockfile mix.lock npm-shrinkwrap.json package-lock.json package.resolved packages.lock.json pdm.lock
  pipfile.lock pixi.lock pnpm-lock.yaml podfile.lock poetry.lock pubspec.lock renv.lock uv.lock yarn.lock`.split(/\s+/),
);

const BINARY_EXTENSIONS = new Set(
  `ai avif bmp gif heic icns ico jp2 jpeg jpg png psd sketch tga tif tiff webp xcf
  aac aiff avi flac m4a mid mkv mov mp3 mp4 mpg ogg ogv opus wav webm
  eot otf ttc ttf woff woff2 blend fbx glb stl
  doc docx epub odp ods odt pdf ppt pptx xls xlsx
  7z aar apk br bz2 deb dmg gem gz iso jar nupkg rar rpm tar tgz war whl xz zip zst
  a bin class dll dylib exe lib mo node o obj pdb pyc so wasm
  arrow avro dat db ds_store h5 lockb npy npz onnx parquet pb pcap pt safetensors sqlite sqlite3`.split(/\s+/),
);

const GENERATED_NAME =
  /(?:\.min\.(?:js|css)|\.(?:js|css)\.map|\.pb\.(?:go|cc|h)|_pb2(?:_grpc)?\.pyi?|\.generated\.\w+)$/i;
const GENERATED_HEADER = /^\W{1,8}(?:@generated\b|Code generated .* DO NOT EDIT)/m;
const HEADER_LENGTH = 400;

/** As many as git looks at. */
export const SNIFFED_BYTES = 8000;

export function isLockFile(path: string): boolean {
  return LOCK_FILES.has(posix.basename(path).toLowerCase());
}

/** Content alone does not prove a file binary: a script still runs with any bytes in a comment. */
export function hasBinaryName(path: string): boolean {
  return BINARY_EXTENSIONS.has(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}

export function isInstalledPackage(path: string): boolean {
  return /(?:^|\/)node_modules\//.test(path);
}

export function looksGenerated(path: string, text: string): boolean {
  return GENERATED_NAME.test(path) || isInstalledPackage(path) || GENERATED_HEADER.test(text.slice(0, HEADER_LENGTH));
}

/** Git calls a file binary for one NUL, which a comment can hold. Real binaries are full of control bytes. */
export function looksLikeText(content: Uint8Array): boolean {
  const start = content.subarray(0, SNIFFED_BYTES);
  return !start.includes(0) || start.filter((byte) => byte < 9 || (byte > 13 && byte < 32)).length * 20 < start.length;
}

/** Whether git holds only this note of where the file's content is. */
export function isLfsPointer(text: string): boolean {
  return /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/.test(text);
}
