#pragma once

#include "ui/common/dialogs.h"

class QLineEdit;
class QListWidget;
class QTextBrowser;

// The manual, which is built into the program, and the list of functions.
class HelpDialog : public PageDialog
{
    Q_OBJECT

public:
    static constexpr char manual[] = "window.md", functions[] = "functions";

    static void showPage(QWidget *window, const QString &page); // in the one that is open, if any

protected:
    void changeEvent(QEvent *event) override;

private:
    explicit HelpDialog(QWidget *window);

    void turnTo(const QString &page, const QString &anchor = {});
    void render();
    void follow(const QUrl &link);
    void find(bool isNext);

    QListWidget *m_pages;
    QLineEdit *m_search;
    QTextBrowser *m_text;
};
