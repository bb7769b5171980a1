#pragma once

#include "ui/common/code_editor.h"
#include "ui/session/pictures.h"

#include <map>

// Beside each line of a script, its time on both devices and its verdict. The figures stay with
// their lines while the text is edited, and leave a line that is changed.
class LineMargin : public QWidget
{
public:
    struct Figures {
        std::array<const ga_line_time *, 2> times{};
        const ga_line_verdict *verdict = nullptr;
        bool parts = false; // the comparison's `parting_line`
    };

    explicit LineMargin(CodeEditor &editor);

    void present(const Comparison &comparison, const QString &textThatRan); // which may be null
    void followText();
    const Figures *figuresAt(int line) const; // of the editor, from 1; null if it has none
    QString describe(int line) const;
    static int headingHeight();

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;

private:
    QRect rowOf(int line) const;
    QRect columnOf(size_t side) const;
    void paintTime(QPainter &painter, const QRect &cell, size_t side, const Figures &figures) const;

    CodeEditor &m_editor;
    Comparison m_comparison;
    QStringList m_linesThatRan;
    std::map<int, Figures> m_asRun, m_asEdited; // by line
    double m_longestMs = 0;
    bool m_isOutdated = false;
};
