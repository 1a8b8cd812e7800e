//! Functions, their signatures, and their specialisations (4.14:6).

use std::rc::Rc;

use super::body::{BodyChecker, Environment, Phase};
use super::item::distinct;
use super::module::ModuleId;
use super::{Checker, Failure, Progress, Result, Value, moves};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use crate::syntax::NEEDS_PREVIEW;
use crate::syntax::ast::{Ast, ExprId, ExprKind, Function, Mode, Parameter};
use crate::typed::{Body, InstanceId, Ty};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId(pub usize);

/// A function as it is declared.
#[derive(Clone)]
pub struct Template {
    pub module: ModuleId,
    pub syntax: Rc<Function>,
    /// The struct in which it stands.
    pub owner: Option<Ty>,
}

impl Template {
    /// What its signature and body see, given its first few `comptime` arguments.
    pub fn environment(&self, arguments: &[Value]) -> Environment {
        let names =
            self.syntax.parameters.iter().filter(|parameter| parameter.mode == Mode::Comptime);
        let known =
            names.map(|parameter| Rc::clone(&parameter.name.text)).zip(arguments.iter().copied());
        Environment {
            known: known.chain(self.owner.map(|ty| ("Self".into(), Value::of_type(ty)))).collect(),
        }
    }
}

/// The call that first asked for a specialisation.
#[derive(Clone, Copy)]
pub struct Request {
    /// The call or, if that is in the standard library, the program's call that led to it.
    pub span: Span,
    /// How many specialisations, each asked for by the one before, end in this one.
    pub depth: u32,
}

/// A function with its `comptime` arguments, if any, fixed.
pub struct Instance {
    function: FunctionId,
    arguments: Rc<[Value]>,
    request: Option<Request>,
    /// The types of the parameters that are not `comptime`.
    pub parameters: Rc<[Ty]>,
    pub result: Ty,
    pub progress: Option<Progress<()>>,
    /// Whether it, and all that it calls, is known to be evaluable at compile time.
    pub evaluable: bool,
}

impl Checker<'_> {
    pub(super) fn add_function(
        &mut self,
        module: ModuleId,
        syntax: &Rc<Function>,
        owner: Option<Ty>,
    ) -> FunctionId {
        self.functions.push(Template { module, syntax: Rc::clone(syntax), owner });
        FunctionId(self.functions.len() - 1)
    }

    /// Runs `check` with what `function` sees, given its first few `comptime` arguments.
    pub(super) fn within<T>(
        &mut self,
        function: FunctionId,
        arguments: &[Value],
        check: impl FnOnce(BodyChecker, &Function) -> Result<T>,
    ) -> Result<T> {
        let template = self.functions[function.0].clone();
        let module = Rc::clone(&self.modules[template.module.0]);
        limits::with_stack(|| {
            check(
                BodyChecker::new(self, &module, template.environment(arguments), Phase::Body),
                &template.syntax,
            )
        })
    }

    /// Checks what can be checked of a function that nothing may call (10.5:4, 10.5:5).
    pub(super) fn declaration(&mut self, function: FunctionId) -> Result<()> {
        if !self.functions[function.0].syntax.is_generic() {
            return self.instance(function, Rc::new([]), None).map(drop);
        }
        self.within(function, &[], |mut checker, syntax| {
            distinct_parameters(syntax)?;
            let is_fixed = |ty| !depends_on_parameter(checker.ast, ty, syntax);
            let result = syntax.result.filter(|&result| is_fixed(result));
            let parameters: Vec<_> =
                syntax.parameters.iter().filter(|parameter| is_fixed(parameter.ty)).collect();
            parameters
                .into_iter()
                .try_for_each(|parameter| checker.parameter_type(parameter).map(drop))?;
            result.map_or(Ok(()), |result| checker.run_time_type(result).map(drop))
        })
    }

    /// The instance of `function` for these `comptime` arguments. Its body is checked later.
    pub(super) fn instance(
        &mut self,
        function: FunctionId,
        arguments: Rc<[Value]>,
        request: Option<Request>,
    ) -> Result<InstanceId> {
        let key = (function, Rc::clone(&arguments));
        if let Some(known) = self.instance_ids.get(&key) {
            return known.ok_or(Failure::Reported);
        }
        let request = request.filter(|_| !arguments.is_empty());
        self.check_request(request)?;
        let signature = self.within(function, &arguments, |mut checker, syntax| {
            distinct_parameters(syntax)?;
            let run_time =
                syntax.parameters.iter().filter(|parameter| parameter.mode != Mode::Comptime);
            let parameters = run_time
                .map(|parameter| checker.parameter_type(parameter))
                .collect::<Result<_>>()?;
            Ok((
                parameters,
                syntax.result.map_or(Ok(Ty::UNIT), |result| checker.run_time_type(result))?,
            ))
        });
        let signature = signature.map_err(|failure| self.attribute(failure, request));
        let id = self.report(signature).map(|(parameters, result)| {
            self.instances.push(Instance {
                function,
                arguments,
                request,
                parameters,
                result,
                progress: None,
                evaluable: false,
            });
            self.bodies.push(None);
            InstanceId(self.instances.len() as u32 - 1)
        });
        self.unchecked.extend(id);
        self.instance_ids.insert(key, id);
        id.ok_or(Failure::Reported)
    }

    fn check_request(&mut self, request: Option<Request>) -> Result<()> {
        let Some(Request { span, depth }) = request else { return Ok(()) };
        let message = if depth > limits::SPECIALISATION_DEPTH {
            format!("specialisation is too deep: the limit is {}", limits::SPECIALISATION_DEPTH)
        } else if self.instances.len() > self.functions.len() + limits::SPECIALISATIONS {
            format!("too many specialisations: the limit is {}", limits::SPECIALISATIONS)
        } else {
            return Ok(());
        };
        // What is still waiting would most likely reach the same limit, by exponentially many routes.
        self.unchecked.clear();
        Err(Diagnostic::new("E1200", "C:3", span, message)
            .help("a recursion on `comptime` arguments needs an `if` that ends it")
            .into())
    }

    /// Says which call specialised the code that has an error. The library's errors are the caller's.
    fn attribute(&self, failure: Failure, request: Option<Request>) -> Failure {
        let (Failure::New(error), Some(Request { span, .. })) = (&failure, request) else {
            return failure;
        };
        if self.sources[error.span().file].in_std {
            error
                .clone()
                .moved_to(span)
                .help("this standard function does not accept these `comptime` arguments")
                .into()
        } else if error.span() == span {
            failure
        } else {
            error.clone().label(span, "in the specialisation for this call").into()
        }
    }

    /// The checked body of an instance. `None` if it has an error, or is being checked now.
    pub(super) fn body(&mut self, id: InstanceId) -> Option<Rc<Body>> {
        let index = id.0 as usize;
        if self.instances[index].progress.is_none() {
            self.instances[index].progress = Some(Progress::Underway);
            let Instance { function, request, result, .. } = self.instances[index];
            let (arguments, parameters) = (
                Rc::clone(&self.instances[index].arguments),
                Rc::clone(&self.instances[index].parameters),
            );
            let body = self
                .within(function, &arguments, |checker, syntax| {
                    checker.function(syntax, &parameters, result, request)
                })
                .and_then(|body| moves::check(&body, &self.types).map(|()| Rc::new(body)))
                .map_err(|failure| self.attribute(failure, request));
            self.bodies[index] = self.report(body);
            self.instances[index].progress = Some(if self.bodies[index].is_some() {
                Progress::Done(())
            } else {
                Progress::Failed
            });
        }
        self.bodies[index].clone()
    }
}

fn distinct_parameters(function: &Function) -> Result<()> {
    distinct(
        "E0491",
        "6.1:7",
        "parameter",
        function.parameters.iter().map(|parameter| &parameter.name),
    )
}

/// Whether the type `written` names a `comptime` parameter of `function`.
fn depends_on_parameter(ast: &Ast, written: ExprId, function: &Function) -> bool {
    let depends = |part| limits::with_stack(|| depends_on_parameter(ast, part, function));
    match ast[written].kind {
        ExprKind::Name(ref name) => function
            .parameters
            .iter()
            .any(|parameter| parameter.mode == Mode::Comptime && parameter.name.text == name.text),
        ExprKind::Repeat { element, length } => depends(element) || depends(length),
        ExprKind::SliceType(inner) | ExprKind::Field { base: inner, .. } => depends(inner),
        _ => false,
    }
}

impl BodyChecker<'_, '_> {
    pub(super) fn parameter_type(&mut self, parameter: &Parameter) -> Result<Ty> {
        let span = self.ast[parameter.ty].span;
        let ast = self.ast;
        match (&ast[parameter.ty].kind, parameter.mode) {
            (ExprKind::SliceType(_), Mode::Inout) if !self.may_use_preview(span) => {
                Err(Diagnostic::unsupported(span, "`inout` slices").help(NEEDS_PREVIEW).into())
            }
            // 7.2:1, 20.6:1
            (&ExprKind::SliceType(element), Mode::Borrow | Mode::Inout) => {
                let element = self.run_time_type(element)?;
                self.checker.types.sequence(element, None).map_err(|error| error.at(span))
            }
            (_, Mode::Comptime) => self.written_type(parameter.ty),
            _ => self.run_time_type(parameter.ty),
        }
    }
}
