#pragma once

#include "ui/compare/viewport.h"
#include "ui/session/pictures.h"

#include <QStackedLayout>
#include <QWidget>

class Label;
class PictureTable;
class PictureView;

// A title over a fainter line.
class Caption : public QWidget
{
public:
    explicit Caption(Qt::Alignment side = Qt::AlignLeft);
    explicit Caption(QWidget *title); // such as pickers, in place of a label

    void setTitle(const QString &text);
    void setSubtitle(const QString &text);

private:
    Label *m_title = nullptr;
    Label *m_subtitle;
};

// One of the Compare tab's columns: captions over a picture or a table.
class PicturePane : public QWidget
{
public:
    PicturePane(Viewport &viewport, std::initializer_list<Caption *> captions);

    PictureView &view() const { return *m_view; }
    PictureTable &table() const { return *m_table; }
    void setName(const QString &name);
    void showTable(bool table);

private:
    PictureView *m_view;
    PictureTable *m_table;
    QStackedLayout *m_views;
};
