/* The .css and .js files of this folder, which the build joins and embeds. */
#ifndef REPORTS_RENDER_HTML_ASSETS_H
#define REPORTS_RENDER_HTML_ASSETS_H

extern const unsigned char html_styles[];
extern const unsigned char html_scripts[];

#endif
