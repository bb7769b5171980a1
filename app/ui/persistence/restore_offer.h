#pragma once

#include "ui/common/parts.h"

class QMenu;

// Offers work that a crash has left behind: the latest in a banner, and all of it in a menu.
class RestoreOffer : public QWidget
{
    Q_OBJECT

public:
    explicit RestoreOffer(QWidget *window);

    QMenu *menu() const { return m_menu; }
    void look(); // until then it is hidden, and its menu is disabled

signals:
    void chosen(const QString &id);
    void declined();

private:
    void decline();
    void fillMenu();

    Label *m_detail = Label::make({}, Label::Faint)->named("leftover")->elide();
    QMenu *m_menu;
    QString m_offered;
};
