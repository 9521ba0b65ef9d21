package verify

// Result is the verdict of one check.
type Result string

// NotApplicable means that the variant does not have the feature. A feature that
// it has and that cannot be confirmed is a Fail. The gate itself never warns.
const (
	Pass          Result = "pass"
	Warn          Result = "warn"
	Fail          Result = "fail"
	NotApplicable Result = "n/a"
)

// Check is one line of a report.
type Check struct {
	Name    string  `json:"name"`
	Result  Result  `json:"result"`
	Detail  string  `json:"detail"`
	Seconds float64 `json:"seconds"`
}

func (c Check) String() string { return c.Name + ": " + string(c.Result) }

// Report holds all the checks of a task, in order.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
	Model  string  `json:"model"`
	// Learned holds the abilities that were new, if the target asked for them and the gate passed.
	Learned Abilities `json:"-"`
}

const (
	nameReachable  = "reachable"
	namePatches    = "patches"
	nameCompletion = "completion"
	nameTools      = "tools"
	nameStreaming  = "streaming"
	nameReasoning  = "reasoning"
	nameQuality    = "quality"
	nameAcceptance = "acceptance"

	nameVectors    = "vectors"
	nameSimilarity = "similarity"
	nameScores     = "scores"
	nameRanking    = "ranking"
	nameLength     = "length"
)

// Names lists the checks of a chat model in order.
func Names() []string {
	return []string{
		nameReachable, namePatches, nameCompletion, nameTools,
		nameStreaming, nameReasoning, nameQuality, nameAcceptance,
	}
}
