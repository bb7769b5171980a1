#pragma once

#include <QLineEdit>

class QsciScintilla;

// Finds text in an editor as it is typed. It stays hidden until Ctrl+F is pressed there.
class FindField : public QLineEdit
{
public:
    explicit FindField(QsciScintilla &editor);

protected:
    bool event(QEvent *event) override;

private:
    void begin();
    void search(bool isForward, bool skipsSelection);

    QsciScintilla &m_editor;
};
