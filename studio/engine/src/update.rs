//! Telling the page something while a call goes on.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// That of the worker.
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: JsValue);
}

pub fn post<T: Serialize + Tsify>(update: &T) {
    post_message(Ts::from_rust(update).expect("an update is plain data").into());
}
