#pragma once

#include <QWidget>

class Label;
class QMenu;
class QPushButton;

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

    Label *m_detail;
    QPushButton *m_restore;
    QMenu *m_menu;
    QString m_offered;
};
