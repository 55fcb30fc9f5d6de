package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
)

func settingsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "settings [PREFIX]",
		Short: "List the settings, with their present values",
		Long: "List the settings, with their present values.\n\n" +
			"They come from stakegraph.yaml, then from variables such as STAKEGRAPH_SVN_ALPHA, then from --set.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			var fields []config.Field
			values := map[string]any{}
			for _, field := range a.settings.Fields() {
				if field.Secret && field.Value != "" {
					field.Value = "(hidden)"
				}
				if strings.HasPrefix(field.Key, strings.Join(args, "")) {
					fields, values[field.Key] = append(fields, field), field.Value
				}
			}
			return a.printResult(values, func() {
				for _, field := range fields {
					a.printf("%s = %s\n    %s\n", field.Key, settingText(field.Value), field.Doc)
				}
			})
		},
	}
}

// settingText writes a value as stakegraph.yaml takes it.
func settingText(value any) string {
	if text := compactJSON(value); text != "null" {
		return text
	}
	return "[]"
}

func completeSettings(*cobra.Command, []string, string) (keys []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, field := range config.Default().Fields() {
		keys = append(keys, cobra.CompletionWithDesc(field.Key+"=", field.Doc))
	}
	return keys, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
