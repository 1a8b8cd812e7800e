//! Compiles the generated parser.

fn main() {
    println!("cargo::rerun-if-changed=grammar/src");
    println!("cargo::rerun-if-changed=std");
    let mut build = cc::Build::new();
    // On wasm32 there is no C library, and tree-sitter supplies the few headers that a parser needs.
    build.includes(std::env::var_os("DEP_TREE_SITTER_LANGUAGE_WASM_HEADERS"));
    build.std("c11").include("grammar/src").file("grammar/src/parser.c").compile("tree-sitter-rue");
}
