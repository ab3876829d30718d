//! Writes the JavaScript bindings of a WebAssembly module, and on request packs it with xz.
//!
//! It stands in for the `wasm-bindgen` command, which users would have to install in the very
//! version of the library.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use lzma_rust2::{CheckType, XzOptions, XzWriter};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder, rest @ ..] =
        &Vec::from_iter(std::env::args_os().map(PathBuf::from))[..]
    else {
        return Err("usage: bindgen MODULE FOLDER [PACKED.xz]".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.typescript(true);
    bindgen.remove_name_section(true).omit_default_module_path(true).generate(folder)?;
    rest.first().map_or(Ok(()), |packed| pack(&folder.join("engine_bg.wasm"), packed))
}

/// The searches are compiled once for each puzzle. gzip's window is too short to see that they are
/// alike, and many static hosts don't compress WebAssembly at all.
fn pack(module: &Path, packed: &Path) -> Result<(), Box<dyn Error>> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    // Instructions aren't aligned, so a byte's position says nothing about it.
    options.lzma_options.pb = 0;
    let mut writer = XzWriter::new(File::create(packed)?, options)?;
    writer.write_all(&fs::read(module)?)?;
    writer.finish()?;
    Ok(())
}
