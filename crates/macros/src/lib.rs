//! The macro that embeds a `.bdl` spec in a generator crate. Use it as `bdl_generate::spec!`.

use std::{env, path::Path};

use bdl_source::{Diagnostic, Source};
use bdl_spec::{Param, Spec, Type};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::LitStr;

/// Checks the spec in a file, whose path is relative to the crate's manifest, and defines `Params`.
///
/// That struct implements `bdl_spec::Typed` and has a public field for each param:
///
/// | param | field |
/// |---|---|
/// | int that a `require` keeps from being negative, such as `require n >= 1` | `usize` |
/// | any other int | `i64` |
/// | real | `bdl_spec::Real`, which is exact |
/// | bool | `bool` |
/// | text | `String` |
#[proc_macro]
pub fn spec(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let file = syn::parse_macro_input!(input as LitStr);
    expand(&file.value())
        .unwrap_or_else(|message| syn::Error::new(file.span(), message).into_compile_error())
        .into()
}

fn expand(file: &str) -> Result<TokenStream, String> {
    let folder = env::var("CARGO_MANIFEST_DIR").map_err(|error| error.to_string())?;
    let path = Path::new(&folder).join(file);
    let source = Source::read(path).map_err(|error| error.to_string())?;
    let spec = Spec::parse(&source).map_err(|error| error.to_string())?;

    let names: Vec<_> =
        spec.params().iter().map(|param| field_name(param, &source)).collect::<Result<_, _>>()?;
    let docs = spec.params().iter().map(|param| format!("The param `{}`.", param.name));
    let never_negative = spec.never_negative();
    let (types, values): (Vec<_>, Vec<_>) = (spec.params().iter().enumerate())
        .map(|(index, param)| {
            let (ty, conversion) = field_type(param.ty, never_negative.contains(&index));
            (ty, quote!(parameters.get(#index)?.#conversion))
        })
        .unzip();
    let name = spec.name();
    let doc = format!("The params that `{file}` declares.");
    Ok(quote! {
        #[doc = #doc]
        #[derive(Clone, Debug, PartialEq)]
        #[allow(non_snake_case, unreachable_pub)]
        pub struct Params {
            #(#[doc = #docs] pub #names: #types,)*
        }

        impl ::bdl_generate::spec::Typed for Params {
            const NAME: &'static str = #name;
            const FILE: &'static str = #file;
            // This also makes Cargo build the crate again when the spec changes.
            const SPEC: &'static str =
                ::std::include_str!(::std::concat!(::std::env!("CARGO_MANIFEST_DIR"), "/", #file));

            fn from_parameters(
                parameters: &::bdl_generate::spec::Parameters,
            ) -> ::std::option::Option<Self> {
                ::std::option::Option::Some(Self { #(#names: #values,)* })
            }
        }
    })
}

/// A Rust keyword such as `type` becomes `r#type`.
fn field_name(param: &Param, source: &Source) -> Result<Ident, String> {
    if matches!(&*param.name, "_" | "crate" | "self" | "Self" | "super") {
        let error = Diagnostic::new(param.span.clone(), "Rust allows no field of this name");
        return Err(error.locate(source).to_string());
    }
    Ok(Ident::new_raw(&param.name, proc_macro2::Span::call_site()))
}

/// A field's type, and the call that takes it out of a `Value`.
fn field_type(ty: Type, never_negative: bool) -> (TokenStream, TokenStream) {
    match ty {
        Type::Int if never_negative => (quote!(usize), quote!(to_int()?)),
        Type::Int => (quote!(i64), quote!(to_int()?)),
        Type::Real => (quote!(::bdl_generate::spec::Real), quote!(to_real()?)),
        Type::Bool => (quote!(bool), quote!(to_bool()?)),
        Type::Text => (quote!(::std::string::String), quote!(to_text()?.into())),
    }
}
