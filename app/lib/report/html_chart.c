/* What the charts have in common. */
#include "report/html.h"

void ga_chart_open(FILE *out, const char *title, const char *x_title)
{
    ga_html(out,
            "<figure><figcaption>%s</figcaption>"
            "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n",
            title, CHART_WIDTH, CHART_HEIGHT, title, PLOT_RIGHT, CHART_HEIGHT - 6, x_title);
}

void ga_chart_x_tick(FILE *out, int x, const char *label)
{
    ga_html(out,
            "<path class=\"grid\" d=\"M%d %dV%d\"/>"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
            x, PLOT_TOP, PLOT_BOTTOM, x, PLOT_BOTTOM + 17, label);
}

void ga_chart_y_tick(FILE *out, int left, int y, const char *label)
{
    ga_html(out,
            "<path class=\"grid\" d=\"M%d %dH%d\"/>"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n",
            left, y, PLOT_RIGHT, left - 6, y + 4, label);
}

void ga_chart_legend(FILE *out)
{
    ga_put(out, "</svg><div class=\"legend\">");
}

void ga_chart_key(FILE *out, const char *classes, const char *name)
{
    ga_html(out, "<span><i class=\"%s\"></i>%s</span>", classes, name);
}

void ga_chart_close(FILE *out)
{
    ga_put(out, "</div></figure>\n");
}
