/* Statements that only draw are left out, arguments and all. */
#include "script/compiler.h"

/* Those that draw the cells of a variable, and the rest. */
#define DRAWING                                                                                    \
    " plot plot3 semilogx semilogy loglog scatter scatter3 stem stairs bar barh area errorbar "    \
    "histogram hist imagesc image imshow pcolor surf surfc mesh meshc contour contourf contour3 "  \
    "waterfall quiver quiver3 spy heatmap polarplot fill "
#define DECORATING                                                                                 \
    " figure clf cla close subplot tiledlayout nexttile axes gca gcf hold grid box axis view "     \
    "title subtitle sgtitle xlabel ylabel zlabel xlim ylim zlim clim caxis xticks yticks "         \
    "xticklabels yticklabels xline yline legend text line annotation colorbar colormap shading "   \
    "lighting camlight light material daspect pbaspect linkaxes drawnow set shg snapnow "          \
    "saveas print savefig exportgraphics getframe waitbar get rectangle patch yyaxis zticks "      \
    "animatedline addpoints refreshdata movie VideoWriter writeVideo jet parula turbo hot gray "   \
    "hsv "

static bool is_plotting(const ga_compiler *c, ga_token name)
{
    return (ga_is_among(c, name, DRAWING) || ga_is_among(c, name, DECORATING)) &&
           !ga_is_variable(c, name) &&
           ga_find_definition(c->text, c->text + name.span.start, (size_t)name.span.length) < 0;
}

/* In plot(t, u(k, :), 'r') that is u: the first variable in the last argument before any text. */
static void mark_drawn(ga_compiler *c, ga_token open)
{
    ga_token drawn = {0};
    ga_token token = ga_token_at(c->text, c->length, open.span.start + 1, true);
    while (token.kind != ')' && token.kind != '\'' && token.kind != '"' &&
           token.kind != GA_TOKEN_END) {
        ga_token end = token;
        while (end.kind != ',' && end.kind != ')' && end.kind != GA_TOKEN_END)
            end = ga_skip(c, end, false);
        while (token.span.start < end.span.start && !ga_is_variable(c, token))
            token = ga_token_at(c->text, c->length, token.span.start + token.span.length, true);
        drawn = token.span.start < end.span.start ? token : drawn;
        token = end.kind == ',' ? ga_skip(c, end, false) : end;
    }
    if (drawn.kind == GA_TOKEN_NAME)
        ga_slot_at(c, ga_slot_for(c, drawn.span))->is_plotted = true;
}

static bool is_figure(ga_compiler *c, ga_token name)
{
    return ga_is_variable(c, name) && ga_slot_at(c, ga_slot_for(c, name.span))->is_figure;
}

/* As in h.CData = u, ax(1).XLim = [0 1] and delete(h). */
static bool is_about_figure(ga_compiler *c, ga_token first, ga_token sign)
{
    if (sign.kind == '.')
        return is_figure(c, first);
    const ga_token open = ga_peek(c);
    return ga_is_among(c, first, " open delete ") && open.kind == '(' &&
           is_figure(c, ga_token_at(c->text, c->length, open.span.start + 1, true));
}

bool ga_skip_plotting(ga_compiler *c)
{
    const ga_token first = c->token;
    const ga_token second = ga_skip(c, first, false);
    const ga_token sign = second.kind == '(' ? ga_skip(c, second, false) : second;
    const ga_token name = sign.kind == '=' ? ga_skip(c, sign, false) : first;
    const ga_token open = ga_skip(c, name, false);
    if (!is_plotting(c, name) && !is_about_figure(c, first, sign))
        return false;
    if (open.kind == '(' && ga_is_among(c, name, DRAWING))
        mark_drawn(c, open);
    if (sign.kind == '=' && first.kind == GA_TOKEN_NAME) {
        ga_slot *handle = ga_slot_at(c, ga_slot_for(c, first.span));
        handle->is_figure = handle->is_assigned = true;
    }
    ga_token token = first;
    for (int previous = 0; !ga_ends_statement(token);) {
        const bool starts_text = previous == '=' || token.space_before;
        previous = token.kind;
        token = ga_skip(c, token, starts_text);
    }
    ga_seek(c, token.span.start);
    if (c->script->plot_count++ == 0)
        c->script->first_plot_line = c->line;
    return true;
}
