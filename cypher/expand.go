package cypher

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
)

// CutShort ends the notice of an answer that its limit has cut.
const CutShort = "A higher limit shows more."

// counted is how many rows a query with a limit works out, in order to say how many there are.
const counted = 10000

// find is a parameter whose text is looked up.
type find struct {
	Parameter string
	Variable  string // takes the best match
	Example   string // a condition on n, which a good example meets
}

// Kind returns what the parameter names, in a word for the user.
func (f find) Kind() string {
	return map[string]string{"company": "company", "other": "company", "holder": "shareholder", "controller": "group, company or shareholder"}[f.Parameter]
}

// Second reports whether it is the second of two companies.
func (f find) Second() bool { return f.Parameter == "other" }

// expansion fills in the statement "saved query".
type expansion struct {
	Head      string // the title, the description and the parameters
	Body      string // with WITH for its last RETURN
	Finds     []find
	Inputs    []string // the variables that the body is given
	Variables []string // those, and what the notice needs
	Columns   []string
	Jobs      []string // an expression for each job behind the answer
	EitherJob bool     // one of the jobs is enough
	None      string   // an expression that says why there are no rows
	Limited   bool
	Counted   int
	CutShort  string
}

var (
	limitLine  = regexp.MustCompile(`(?m)^LIMIT (\d+) // (the most rows to show)$`)
	neededJobs = regexp.MustCompile(`Needs the jobs? "(\w+)"(?: \w+ "(\w+)")?`)
)

// expand makes a whole query of a file in the library. It panics on a file that is not as [Saved] describes.
func expand(file string) (string, []find) {
	e := expansion{None: "'There are none.'", Counted: counted, CutShort: CutShort}
	var text strings.Builder
	parsed := template.Must(template.New("").Funcs(template.FuncMap{
		"find": func(parameter, variable string, example ...string) string {
			e.Finds = append(e.Finds, find{parameter, variable, strings.Join(example, " AND ")})
			return ""
		},
		"matches": func(parameter string) string {
			e.None = Statement("no match", find{Parameter: parameter})
			return Statement("every match", find{Parameter: parameter})
		},
		"none":      func(reason string) string { e.None = reason; return "" },
		"statement": Statement,
	}).Parse(strings.ReplaceAll(file, "\r\n", "\n")))
	if err := parsed.Execute(&text, nil); err != nil {
		panic(err)
	}
	lines := slices.DeleteFunc(strings.Split(text.String(), "\n"), func(line string) bool { return line == "" })
	head := 2 + slices.IndexFunc(lines[2:], func(line string) bool { return !strings.Contains(line, " AS ") || !parameterLine.MatchString(line) })
	e.Head, e.Body = strings.Join(lines[:head], "\n"), strings.Join(lines[head:], "\n")
	e.readParameters(lines[2:head])
	if jobs := neededJobs.FindStringSubmatch(lines[1]); jobs != nil {
		for _, job := range slices.DeleteFunc(jobs[1:], func(job string) bool { return job == "" }) {
			e.Jobs = append(e.Jobs, "'"+job+"'")
		}
		e.EitherJob = strings.Contains(jobs[0], `" or "`)
	}
	e.moveLimit()
	last := strings.LastIndex("\n"+e.Body, "\nRETURN ")
	e.Columns = columnsOf(e.Body[last+len("RETURN "):])
	e.Body = strings.ReplaceAll(e.Body[:last]+"WITH"+e.Body[last+len("RETURN"):], "\n", "\n  ")
	return Statement("saved query", e) + "\n", e.Finds
}

// readParameters gives the body each parameter, or the node that was found for it.
func (e *expansion) readParameters(lines []string) {
	for _, line := range lines {
		name := parameterLine.FindStringSubmatch(line)[4]
		if i := slices.IndexFunc(e.Finds, func(f find) bool { return f.Parameter == name }); i >= 0 {
			name = e.Finds[i].Variable
			e.Variables = append(e.Variables, name+"Notice")
		}
		if name == "network" { // each is computed by the job of its name
			e.Jobs = append(e.Jobs, "asked.network")
		}
		e.Inputs, e.Variables = append(e.Inputs, name), append(e.Variables, name)
	}
}

// moveLimit makes the limit on rows a parameter like the others, which applies after the rows have been counted.
func (e *expansion) moveLimit() {
	limit := limitLine.FindStringSubmatch(e.Body)
	if e.Limited = limit != nil; !e.Limited {
		return
	}
	start := "\nWITH "
	if len(e.Inputs) > 0 {
		comment := strings.LastIndex(e.Head, " // ")
		e.Head, start = e.Head[:comment]+","+e.Head[comment:], "\n     "
	}
	e.Head += start + limit[1] + " AS limit // " + limit[2]
	e.Body, e.Variables = strings.Replace(e.Body, limit[0], "LIMIT "+strconv.Itoa(counted), 1), append(e.Variables, "limit")
}

var (
	quoted     = regexp.MustCompile(`'[^']*'`)
	bracketed  = regexp.MustCompile(`\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}`)
	afterItems = regexp.MustCompile(`\s(ORDER BY|LIMIT) `)
)

// columnsOf returns the names in what follows a RETURN: the last word of each item.
func columnsOf(items string) (columns []string) {
	for items = quoted.ReplaceAllString(items, ""); bracketed.MatchString(items); {
		items = bracketed.ReplaceAllString(items, "")
	}
	for item := range strings.SplitSeq(afterItems.Split(items, 2)[0], ",") {
		words := strings.Fields(item)
		columns = append(columns, words[len(words)-1])
	}
	return columns
}

// SplitNotice takes the notice out of a saved query's answer, and the row that an empty answer has for it.
func SplitNotice(columns []string, rows [][]any) (_ []string, data [][]any, notice string) {
	notice, _ = rows[0][0].(string)
	for _, row := range rows {
		if slices.ContainsFunc(row[1:], func(value any) bool { return value != nil }) {
			data = append(data, row[1:])
		}
	}
	return columns[1:], data, strings.ReplaceAll(notice, "\n", " ")
}
