#include "ui/help/pages.h"

#include "ui/common/text.h"
#include "ui/common/theme.h"
#include "ui/help/help_dialog.h"

#include <QDir>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>

namespace
{

const QString folder = ":/docs/";
constexpr int pageMargin = 22;

QString functionsPage()
{
    QString page = "# Functions\n\nThese mean what they mean in MATLAB. "
                   "[Expressions](expressions.md) and [Scripts](scripts.md) have the details.\n\n";
    QChar letter;
    for (const QString &name : text::functionNames()) {
        const bool startsLine = std::exchange(letter, name[0].toLower()) != letter;
        page += (startsLine ? "\n- `" : ", `") + name + '`';
    }
    QString group;
    for (size_t i = 0; const ga_operation *operation = ga_operation_at(i); i++) {
        if (std::exchange(group, operation->group) != operation->group)
            page += "\n\n## " + group + "\n\n| Operation | Written as |\n|---|---|";
        const QString sample =
            QString(operation->pattern).replace("%1", "A").replace("%2", "B").replace('|', "\\|");
        page += QString("\n| %1 | `%2` |").arg(operation->title, sample);
    }
    return page + '\n';
}

QString markdownOf(const QString &page)
{
    if (page == HelpDialog::functions)
        return functionsPage();
    QFile file(folder + page);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

QString anchorOf(const QString &heading)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

void styleBlock(const QTextBlock &block, const QPalette &palette)
{
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    const bool isCode = format.hasProperty(QTextFormat::BlockCodeFence);
    const int gap = isCode || cursor.currentTable() ? 0 : block.textList() ? 3 : 8;
    format.setTopMargin(format.headingLevel() > 1 ? 20 : gap);
    format.setBottomMargin(gap);
    format.setLineHeight(isCode ? 100 : 115, QTextBlockFormat::ProportionalHeight);
    format.setNonBreakableLines(false);
    if (isCode)
        format.setBackground(palette.window());
    if (format.headingLevel() > 0) {
        QTextCharFormat anchor;
        anchor.setAnchor(true);
        anchor.setAnchorNames({anchorOf(block.text())});
        cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(anchor);
    }
    cursor.setBlockFormat(format);
}

void styleText(const QTextBlock &block, const QPalette &palette, int width)
{
    const bool isCode = block.blockFormat().hasProperty(QTextFormat::BlockCodeFence);
    for (const QTextLayout::FormatRange &range : block.textFormats()) {
        QTextCharFormat format = range.format;
        if (isCode || format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies))
            format.setFont(theme::fixedFont(), QTextCharFormat::FontPropertiesSpecifiedOnly);
        if (!format.anchorHref().isEmpty())
            format.setForeground(theme::accent(palette));
        if (format.isImageFormat()) {
            QTextImageFormat image = format.toImageFormat();
            const QImage picture(folder + image.name());
            const int fitted = std::min(picture.width(), width - 2 * pageMargin - 4);
            const_cast<QTextDocument *>(block.document())
                ->addResource(QTextDocument::ImageResource, QUrl(image.name()),
                              picture.scaledToWidth(fitted, Qt::SmoothTransformation));
        }
        QTextCursor cursor(block);
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
}

} // namespace

std::vector<HelpPage> helpPages()
{
    QStringList names{HelpDialog::manual,    "script-tab.md", "scripts.md", "expressions.md",
                      HelpDialog::functions, "files.md",      "editing.md", "compare.md",
                      "verdicts.md",         "timings.md",    "sweep.md",   "kernel-tab.md",
                      "kernel-lab.md"};
    names << QDir(folder).entryList({"*.md"});
    names.removeDuplicates();
    std::vector<HelpPage> pages;
    for (const QString &name : names) {
        if (const QString page = markdownOf(name); !page.isEmpty())
            pages.push_back({name, page.section('\n', 0, 0).mid(2)});
    }
    return pages;
}

void typeset(const QString &page, QTextDocument &document, const QPalette &palette, int width)
{
    document.setMarkdown(markdownOf(page));
    document.setDocumentMargin(pageMargin);
    QTextCursor whole(&document);
    whole.beginEditBlock(); // so that it is laid out once
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        styleText(block, palette, width);
        styleBlock(block, palette);
    }
    for (QTextFrame *frame : document.rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorder(1);
            format.setBorderCollapse(true);
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            format.setBorderBrush(theme::line(palette));
            format.setCellSpacing(0);
            format.setCellPadding(5);
            table->setFormat(format);
        }
    }
    whole.endEditBlock();
}
