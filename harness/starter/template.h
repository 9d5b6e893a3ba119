/* Writing files for users: templates, and their text as Lua and YAML. Each result is the caller's to free. */
#pragma once

/* Replaces each @NAME@ from `pairs` (name, text, ..., NULL). What it puts in is not read again. */
char *gf_template_fill(const char *template, const char *const *pairs);

/* A string literal, quotes included, that means `text`. */
char *gf_lua_quote(const char *text);
/* The same for a GitHub workflow, which reads expressions even inside YAML's quotes. */
char *gf_workflow_quote(const char *text);
