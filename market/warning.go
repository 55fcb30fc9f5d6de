package market

// Warning is something in the data that could bend a result. The data is loaded as it came.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Cases lists up to [MaxCases] of them, the worst first, and Count counts them all.
	Cases []string `json:"cases"`
	Count int      `json:"count"`
}

// MaxCases is the most cases that a warning lists.
const MaxCases = 1000

// Warnings is a list of warnings that each have a case.
type Warnings []Warning

// Add adds a warning, unless it has no cases. The count may exceed the cases that are given.
func (w *Warnings) Add(code, message string, cases []string, count int) {
	if count = max(count, len(cases)); count > 0 {
		*w = append(*w, Warning{code, message, cases[:min(len(cases), MaxCases)], count})
	}
}

// Cases returns those of the warning with the code.
func (w Warnings) Cases(code string) []string {
	for _, warning := range w {
		if warning.Code == code {
			return warning.Cases
		}
	}
	return nil
}
