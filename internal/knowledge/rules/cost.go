package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

const (
	// CostLimit stops an expression after about as many steps.
	CostLimit = 100_000
	// objectCostLimit is what all expressions together may spend on one object.
	objectCostLimit = 3 * CostLimit
)

var errTooCostly = fmt.Errorf("it goes over the cost limit of %d steps; look for a loop within a loop, "+
	"or a text or list that it builds", CostLimit)

// costLimits returns the options that hold a program to CostLimit. cel-go counts a call
// once it has returned, and by the top level of its arguments. That is too late for a call
// that takes gigabytes, so those that can are priced, and refused, before they run.
func costLimits(env *cel.Env) []cel.ProgramOption {
	return []cel.ProgramOption{
		cel.CostLimit(CostLimit), cel.CostTracking(estimator{}),
		cel.CustomDecoratorV2(func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
			call, isCall := step.(interpreter.InterpretableCall)
			if !isCall || prices[call.Function()] == nil {
				return step, nil
			}
			run, err := implementation(env, call)
			return guarded(call, run), err
		}),
		cel.OptimizeRegex(&interpreter.RegexOptimization{
			Function: overloads.Matches, RegexIndex: 1, Factory: compiledMatch,
		}),
	}
}

// guarded has no overload id, so that its cost is asked of the estimator.
func guarded(call interpreter.InterpretableCall, run functions.FunctionOp) interpreter.InterpretableCall {
	price := prices[call.Function()]
	return interpreter.NewCall(call.ID(), call.Function(), "", call.Args(), func(args ...ref.Val) ref.Val {
		if price(args) > CostLimit {
			// An error value could be absorbed by || or exists. This is how cel-go itself stops.
			panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: errTooCostly.Error()})
		}
		return run(args...)
	})
}

func compiledMatch(call interpreter.InterpretableCall, pattern string) (interpreter.InterpretableCall, error) {
	compiled, err := regexp.Compile(pattern)
	return guarded(call, func(args ...ref.Val) ref.Val {
		if text, isText := args[0].(types.String); isText {
			return types.Bool(compiled.MatchString(string(text)))
		}
		return types.NoSuchOverloadErr()
	}), err
}

// implementation returns what cel-go would run for a call.
func implementation(env *cel.Env, call interpreter.InterpretableCall) (functions.FunctionOp, error) {
	switch call.Function() {
	case operators.Equals:
		return func(args ...ref.Val) ref.Val { return types.Equal(args[0], args[1]) }, nil
	case operators.NotEquals:
		return func(args ...ref.Val) ref.Val { return types.Bool(types.Equal(args[0], args[1]) != types.True) }, nil
	}
	bindings, err := env.Functions()[call.Function()].Bindings()
	if err != nil {
		return nil, err
	}
	// The one that has the function's own name picks an overload by the arguments.
	i := slices.IndexFunc(bindings, func(o *functions.Overload) bool { return o.Operator == call.Function() })
	if i < 0 {
		return nil, fmt.Errorf("%s cannot be called", call.Function())
	}
	bound := bindings[i]
	return func(args ...ref.Val) ref.Val {
		switch {
		case bound.OperandTrait != 0 && !args[0].Type().HasTrait(bound.OperandTrait):
		case len(args) == 1 && bound.Unary != nil:
			return bound.Unary(args[0])
		case len(args) == 2 && bound.Binary != nil:
			return bound.Binary(args[0], args[1])
		case bound.Function != nil:
			return bound.Function(args...)
		}
		return types.NewErr("no such overload: %s", call.Function())
	}, nil
}

// estimator corrects the costs that cel-go takes for one step where the types are known only at run time.
type estimator struct{}

func (estimator) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	steps := 0
	switch price := prices[function]; {
	case price != nil:
		steps = price(args)
	case function == operators.Add:
		// Lists are joined without a copy, and map adds to its result item by item.
		steps = (textLength(args[0])+textLength(args[1]))/bytesPerStep + listLength(args[1])
	case strings.HasPrefix(function, "get") && len(args) == 2:
		steps = zoneSteps
	default:
		for _, arg := range args {
			steps += textLength(arg) / scannedPerStep
		}
		if steps == 0 {
			return nil
		}
	}
	return new(uint64(max(steps, 1)))
}
