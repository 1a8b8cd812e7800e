(comment) @comment
[(string_literal) (byte_literal)] @string
[(integer_literal) (float_literal) (irregular_number)] @number
(boolean_literal) @constant.builtin
(intrinsic_name) @function.builtin
(self) @variable.builtin

[(primitive_type) (self_type) (never_type)] @type.builtin
((identifier) @type.builtin (#any-of? @type.builtin "f32" "f64" "usize" "isize" "str"))
(struct name: (identifier) @type)
(enum name: (identifier) @type)
(struct_literal type: (identifier) @type)
(let_statement type: (identifier) @type)
(parameter type: (identifier) @type)
(function result: (identifier) @type)
(constant type: (identifier) @type)
(field type: (identifier) @type)
(variant payload: (identifier) @type)
(array_type element: (identifier) @type)
(slice_type element: (identifier) @type)

(function name: (identifier) @function)
(call_expression callee: (identifier) @function)
(call_expression callee: (field_expression name: (identifier) @function))

[
  "borrow" "break" "comptime" "const" "else" "enum" "fn" "for" "if" "in" "inout" "let" "loop"
  "match" "mut" "return" "struct" "while" (continue_expression) (reserved_word) (visibility)
] @keyword
