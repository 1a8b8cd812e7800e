// The syntax of Rue's core (appendix A of the book). `cargo generate-parser` turns this file into
// `src/parser.c`.
//
// The grammar declares no conflicts, so the parser is deterministic and stops at the first token
// that cannot continue a program. `syntax/expected.rs` relies on that.

/** @typedef {GrammarSymbols<string>} Symbols */
/** @typedef {Record<string, (operand: RuleOrLiteral, $: Symbols) => Rule>} Operations */

const BINARY_OPERATORS = [
  ['||'],
  ['&&'],
  ['==', '!=', '<', '<=', '>', '>='],
  ['|'],
  ['^'],
  ['&'],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];
const UNARY = BINARY_OPERATORS.length + 1;
const POSTFIX = UNARY + 1;

const ASSIGNMENTS = ['=', '+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>='];
const PRIMITIVE_TYPES = ['bool', 'i8', 'i16', 'i32', 'i64', 'u8', 'u16', 'u32', 'u64', 'type'];
const OUTSIDE_THE_CORE = ['checked', 'drop', 'extern', 'impl', 'linear', 'ptr', 'unchecked', 'yield'];
const KEYWORDS = [
  'fn', 'let', 'mut', 'inout', 'borrow', 'if', 'else', 'match', 'while', 'loop', 'for', 'in',
  'break', 'continue', 'return', 'true', 'false', 'struct', 'enum', 'self', 'Self', 'comptime',
  'pub', 'const', '_', ...PRIMITIVE_TYPES, ...OUTSIDE_THE_CORE,
];

/** @param {string[]} rules */
const oneOf = rules => (rules.length > 1 ? choice(...rules) : rules[0]);
/** @param {RuleOrLiteral} rule */
const list1 = rule => seq(rule, repeat(seq(',', rule)), optional(','));
/** @param {RuleOrLiteral} rule */
const list = rule => optional(list1(rule));

// The operators are stated once and used twice: in general, and in the head of an `if`, `while`,
// `for` or `match`, where `{` opens the body and so cannot open a struct literal.
/** @type {Operations} */
const OPERATIONS = {
  binary_expression: operand => choice(...BINARY_OPERATORS.map((operators, level) => prec.left(
    level + 1,
    seq(field('left', operand), field('operator', oneOf(operators)), field('right', operand)),
  ))),
  unary_expression: operand =>
    prec(UNARY, seq(field('operator', choice('-', '!', '~')), field('operand', operand))),
  return_expression: operand => prec.right(seq('return', optional(field('value', operand)))),
  break_expression: operand => prec.right(seq('break', optional(field('value', operand)))),
};
/** @type {Operations} */
const POSTFIX_OPERATIONS = {
  call_expression: (base, $) =>
    prec(POSTFIX, seq(field('callee', base), field('arguments', $.arguments))),
  index_expression: (base, $) =>
    prec(POSTFIX, seq(field('base', base), '[', field('index', $._expression), ']')),
  field_expression: (base, $) =>
    prec(POSTFIX, seq(field('base', base), '.', field('name', $.identifier))),
};

/** @type {(operations: Operations, prefix: string, operand: ($: Symbols) => RuleOrLiteral) => Record<string, ($: Symbols) => Rule>} */
const rules = (operations, prefix, operand) => Object.fromEntries(
  Object.entries(operations).map(([name, rule]) => [prefix + name, $ => rule(operand($), $)]),
);
/** @type {($: Symbols, operations: Operations) => Rule[]} */
const general = ($, operations) => Object.keys(operations).map(name => $[name]);
/** @type {($: Symbols, operations: Operations) => Rule[]} */
const inHead = ($, operations) => Object.keys(operations).map(name => alias($[`head_${name}`], $[name]));

export default grammar({
  name: 'rue',

  word: $ => $.identifier,
  reserved: { global: () => KEYWORDS },
  extras: $ => [/[ \t\r\n]/, $.comment],

  rules: {
    source_file: $ => repeat(choice($.function, $.constant, $.struct, $.enum, $.reserved_word)),

    // Items

    function: $ => seq(
      repeat($.attribute), optional($.visibility), 'fn', field('name', $.identifier),
      field('parameters', $.parameters), optional(seq('->', field('result', $._type))),
      field('body', $.block),
    ),
    parameters: $ => seq('(', optional(seq(
      choice($.receiver, $.parameter), repeat(seq(',', $.parameter)), optional(','),
    )), ')'),
    receiver: $ => seq(optional(field('mode', choice('borrow', 'inout', 'mut'))), field('name', $.self)),
    parameter: $ => seq(
      optional(field('mode', choice('comptime', 'inout', 'borrow'))),
      field('name', $.identifier), ':', field('type', $._type),
    ),
    constant: $ => seq(
      repeat($.attribute), optional($.visibility), 'const', field('name', $.identifier),
      optional(seq(':', field('type', $._type))), '=', field('value', $._expression), ';',
    ),
    struct: $ => seq(
      repeat($.attribute), optional($.visibility), 'struct', field('name', $.identifier),
      '{', list($.field), repeat($.function), '}',
    ),
    field: $ => seq(field('name', $.identifier), ':', field('type', $._type)),
    enum: $ => seq(
      repeat($.attribute), optional($.visibility), 'enum', field('name', $.identifier),
      '{', list($.variant), '}',
    ),
    variant: $ => seq(field('name', $.identifier), optional(seq('(', list1(field('payload', $._type)), ')'))),
    attribute: $ => seq(field('name', $.intrinsic_name), optional($.arguments)),
    visibility: () => 'pub',
    // A word can be reserved only if some rule uses it. The interpreter refuses this one.
    reserved_word: () => choice(...OUTSIDE_THE_CORE),

    // Types

    _type: $ => choice(
      $._path, $.primitive_type, $.unit, $.never_type, $.array_type, $.slice_type, $.type_call,
    ),
    _path: $ => choice($.identifier, $.self_type, $.member_path),
    member_path: $ => seq(field('base', $._path), '.', field('name', $.identifier)),
    primitive_type: () => choice(...PRIMITIVE_TYPES),
    never_type: () => '!',
    array_type: $ => seq('[', field('element', $._type), ';', field('length', $._expression), ']'),
    slice_type: $ => seq('[', field('element', $._type), ']'),
    type_call: $ => seq($._path, $.arguments),

    // Statements

    block: $ => seq(
      '{', repeat(choice($.let_statement, $.assignment, $.expression_statement)),
      optional(field('tail', $._expression)), '}',
    ),
    let_statement: $ => seq(
      repeat(alias($.intrinsic_call, $.attribute)), 'let', optional(field('mutable', 'mut')),
      field('name', choice($.identifier, $.wildcard)), optional(seq(':', field('type', $._type))),
      '=', field('value', $._expression), ';',
    ),
    assignment: $ => seq(
      field('place', $._expression), field('operator', choice(...ASSIGNMENTS)),
      field('value', $._expression), ';',
    ),
    // A block-like statement ends at its `}`. Its precedence wins before `-`, and loses before a
    // postfix operator.
    expression_statement: $ => choice(
      seq(field('value', $._expression), field('end', ';')),
      prec(1, field('value', $._block_like)),
    ),

    // Expressions

    _expression: $ => choice($._operand, $._block_like, ...general($, OPERATIONS)),
    _operand: $ => choice($._primary, $.struct_literal, ...general($, POSTFIX_OPERATIONS)),
    ...rules(OPERATIONS, '', $ => $._expression),
    ...rules(POSTFIX_OPERATIONS, '', $ => choice($._operand, $._block_like)),

    _head: $ => choice($._head_operand, ...inHead($, OPERATIONS)),
    _head_operand: $ => choice($._primary, $._block_like, ...inHead($, POSTFIX_OPERATIONS)),
    ...rules(OPERATIONS, 'head_', $ => $._head),
    ...rules(POSTFIX_OPERATIONS, 'head_', $ => $._head_operand),

    _primary: $ => choice(
      $.identifier, $.self, $.self_type, $.primitive_type, $.integer_literal, $.float_literal,
      $.irregular_number, $.byte_literal, $.string_literal, $.boolean_literal, $.unit,
      $.parenthesized_expression, $.array_literal, $.repeat_literal, $.intrinsic_call,
      $.comptime_block, $.continue_expression,
    ),
    unit: () => seq('(', ')'),
    parenthesized_expression: $ => seq('(', field('value', $._expression), ')'),
    array_literal: $ => seq('[', list($._expression), ']'),
    repeat_literal: $ => seq('[', field('element', $._expression), ';', field('length', $._expression), ']'),
    struct_literal: $ => seq(
      field('type', choice($.identifier, $.self_type, $.field_expression)),
      '{', list($.field_initializer), '}',
    ),
    field_initializer: $ => seq(field('name', $.identifier), optional(seq(':', field('value', $._expression)))),
    intrinsic_call: $ => seq(field('name', $.intrinsic_name), field('arguments', $.arguments)),
    arguments: $ => seq('(', list(choice($._expression, $.lent_argument)), ')'),
    lent_argument: $ => seq(field('mode', choice('inout', 'borrow')), field('value', $._expression)),
    comptime_block: $ => seq('comptime', field('body', $.block)),
    continue_expression: () => 'continue',

    _block_like: $ => choice(
      $.block, $.if_expression, $.match_expression, $.while_expression, $.loop_expression,
      $.for_expression,
    ),
    if_expression: $ => prec.right(seq(
      'if', field('condition', $._head), field('body', $.block),
      optional(seq('else', field('alternative', choice($.block, $.if_expression)))),
    )),
    while_expression: $ => seq('while', field('condition', $._head), field('body', $.block)),
    loop_expression: $ => seq('loop', field('body', $.block)),
    for_expression: $ => seq(
      'for', field('name', choice($.identifier, $.wildcard)), 'in', field('array', $._head),
      field('body', $.block),
    ),
    match_expression: $ => seq('match', field('scrutinee', $._head), '{', list($.match_arm), '}'),
    match_arm: $ => seq(field('pattern', $._pattern), '=>', field('body', $._expression)),

    // Patterns

    _pattern: $ => choice($.wildcard, $.integer_pattern, $.boolean_literal, $.variant_pattern),
    integer_pattern: $ => seq(
      optional(field('minus', '-')),
      field('value', choice($.integer_literal, $.byte_literal, $.irregular_number)),
    ),
    variant_pattern: $ => seq(
      field('path', $.member_path),
      optional(seq('(', list1(field('payload', choice($.identifier, $.wildcard, $.variant_pattern))), ')')),
    ),

    // Tokens. Strings, bytes and irregular numbers match more than is legal, so that the
    // interpreter can say what is wrong with them.

    integer_literal: () => /[0-9][0-9_]*|0x[0-9a-fA-F_]+|0o[0-7_]+|0b[01_]+/,
    float_literal: () => /[0-9][0-9_]*(\.[0-9][0-9_]*([eE][+-]?[0-9][0-9_]*)?|[eE][+-]?[0-9][0-9_]*)/,
    // `5.`, `.5`, `1e`, `0b2`, `1.5.abs`, and the preview's `1.5f32` and `0x1.8p-3`: wins only where
    // it is the longest match.
    irregular_number: () =>
      /(\.?[0-9][0-9_]*(\.[0-9_]*)?([eE][+-])?|0x[0-9a-fA-F_.]*[pP][+-])[0-9A-Za-z_.]*/,
    byte_literal: () => /b'([^'\\\r\n]|\\[^\r\n])*'/,
    string_literal: () => /"([^"\\\r\n]|\\[^\r\n])*"/,
    boolean_literal: () => choice('true', 'false'),
    self: () => 'self',
    self_type: () => 'Self',
    wildcard: () => '_',
    intrinsic_name: () => /@[A-Za-z_][A-Za-z0-9_]*/,
    identifier: () => /[A-Za-z_][A-Za-z0-9_]*/,
    comment: () => /\/\/[^\r\n]*/,
  },
});
