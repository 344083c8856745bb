// Generated from the server's OpenAPI document by `npm run types`.
export interface paths {
    "/": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["about"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/query": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["query"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/conversation/{session_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["conversation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_sessions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sessions/{session}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_session"];
        put?: never;
        post?: never;
        delete: operations["delete_session"];
        options?: never;
        head?: never;
        patch: operations["rename_session"];
        trace?: never;
    };
    "/api/turns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_turns"];
        put?: never;
        post: operations["run_turn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/ratings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["rating_totals"];
        put: operations["rate_reply"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/artifacts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_artifacts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/artifacts/{artifact}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_artifact"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/quizzes/{quiz}/moves": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["play_quiz"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/documents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_documents"];
        put?: never;
        post: operations["upload_documents"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/documents/{document}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_document"];
        put?: never;
        post?: never;
        delete: operations["delete_document"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/documents/{document}/passages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_passages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/collections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_collections"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["search_library"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/embedding": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["embedding_status"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/cards": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_cards"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/cards/{card}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_card"];
        put?: never;
        post?: never;
        delete: operations["delete_card"];
        options?: never;
        head?: never;
        patch: operations["edit_card"];
        trace?: never;
    };
    "/api/cards/{card}/suspension": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["suspend_card"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/deleted-cards": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_deleted_cards"];
        put?: never;
        post?: never;
        delete: operations["purge_deleted_cards"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/deleted-cards/{deleted_card}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["restore_card"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/images/{image}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_image"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/due": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["due_cards"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["review_card"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["undo_review"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plans": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_plans"];
        put?: never;
        post: operations["create_plan"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plans/{exam}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_plan"];
        put?: never;
        post?: never;
        delete: operations["cancel_plan"];
        options?: never;
        head?: never;
        patch: operations["change_plan"];
        trace?: never;
    };
    "/api/plans/{exam}/done": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["finish_today"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/progress": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_progress"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["import_cards"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/export/{form}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/downloads/{download}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_download"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["who_am_i"];
        put?: never;
        post?: never;
        delete: operations["delete_everything"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sign-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["sign_in"];
        delete: operations["sign_out"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/profile": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_profile"];
        put?: never;
        post?: never;
        delete: operations["forget_profile"];
        options?: never;
        head?: never;
        patch: operations["correct_profile"];
        trace?: never;
    };
    "/api/model": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_model"];
        put: operations["set_model"];
        post?: never;
        delete: operations["forget_model"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/model/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["try_model"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/memories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_memories"];
        put?: never;
        post: operations["add_memory"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/memories/{memory}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["forget_memory"];
        options?: never;
        head?: never;
        patch: operations["edit_memory"];
        trace?: never;
    };
    "/api/voice": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["voice_status"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/subsessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_subsessions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/subsessions/{child}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_subsession"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/subsessions/{child}/live": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["follow_subsession"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/subsessions/{child}/permissions/{permission}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["decide_permission"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/subsessions/{child}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["cancel_subsession"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/subsessions/{child}/file": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["download_subsession_file"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        ArtifactView: {
            id: string;
            type: string;
            topic: string;
            session: string;
            turn: number;
            created: string;
            sitting: components["schemas"]["SittingView"] | null;
            language: "en" | "zh" | "zh-Hant";
            text: string;
            items: (components["schemas"]["QuestionItem"] | components["schemas"]["FlashcardItem"] | components["schemas"]["BranchItem"] | {
                [key: string]: unknown;
            })[];
            cards: components["schemas"]["Card"][];
        };
        BranchItem: {
            label: string;
            children: components["schemas"]["BranchItem"][];
        };
        CancelFrame: {
            type: "cancel";
            session: string;
            key: string;
        };
        Card: {
            id: string;
            flashcard: components["schemas"]["Flashcard"];
            number: number;
            question: string;
            answer: string;
            schedule: components["schemas"]["Schedule"];
            suspended: boolean;
        };
        Citation: {
            label: string;
            part: string;
            document: string;
            document_id: string;
            passage: number;
            place: string;
            text: string;
        };
        DoneFrame: {
            type: "done";
            session: string;
            key: string;
            turn: components["schemas"]["TurnView"];
        };
        EventFrame: {
            type: "event";
            session: string;
            key: string;
            number: number;
            event: components["schemas"]["TextEvent"] | components["schemas"]["ResetEvent"] | components["schemas"]["ItemEvent"] | components["schemas"]["StepEvent"] | components["schemas"]["ToolEvent"] | components["schemas"]["ProgressEvent"] | components["schemas"]["PassageEvent"] | components["schemas"]["NoticeEvent"] | components["schemas"]["UsageEvent"] | components["schemas"]["SubsessionEnterEvent"] | components["schemas"]["SubsessionInputEvent"] | components["schemas"]["SubsessionPermissionEvent"] | components["schemas"]["SubsessionExitEvent"];
        };
        Flashcard: {
            id: string;
            kind: "basic" | "reversed" | "cloze";
            front: string;
            back: string;
            topic: string;
            tags: string[];
            source: string;
            quote: string;
            document: string | null;
            passage: number | null;
            artifact: string | null;
            question: number | null;
        };
        FlashcardItem: {
            kind: "basic" | "reversed" | "cloze";
            front: string;
            back: string;
            support: components["schemas"]["Support"] | null;
        };
        ItemEvent: {
            type: "item";
            part: string;
            artifact: string;
            skill: string;
            number: number;
            item: {
                [key: string]: unknown;
            };
        };
        Move: {
            action: "answer" | "hint" | "skip" | "reveal" | "give_up" | "dispute" | "self_mark" | "hand_in";
            number?: number | null;
            answers?: {
                [key: string]: string;
            };
            right?: boolean;
        };
        NoticeEvent: {
            type: "notice" | "error";
            text: string;
        };
        PassageEvent: {
            type: "passage";
            document: string;
            document_id: string;
            passage: number;
            place: string;
            text: string;
        };
        PingFrame: {
            type: "ping";
        };
        PlanStep: {
            part: string;
            skill: string;
            topic: string;
            count: number | null;
            done: boolean;
        };
        PongFrame: {
            type: "pong";
        };
        ProgressEvent: {
            type: "progress";
            what: string;
            done: number;
            total: number;
        };
        PromptReport: {
            part: string;
            tokens: number;
            sizes: {
                [key: string]: number;
            };
            held: {
                [key: string]: string[];
            };
        };
        QuestionItem: {
            kind: "choice" | "multi" | "truefalse" | "fill" | "short";
            question: string;
            options: string[];
            difficulty: string;
            form: string | null;
            tolerance: number | null;
            remark: string | null;
            hint: string | null;
            answer: string | null;
            score: number | null;
            key: string[] | null;
            rationale: string | null;
            support: components["schemas"]["Support"] | null;
            withdrawn: boolean;
        };
        RefusedFrame: {
            type: "refused";
            session: string | null;
            key: string | null;
            status: number;
            detail: string;
        };
        ReplyPart: {
            part: string;
            text: string;
            body: string;
        };
        Report: {
            language: "en" | "zh" | "zh-Hant";
            intent: string;
            follow_up: boolean;
            plan: components["schemas"]["PlanStep"][];
            thinking: components["schemas"]["Thinking"];
            prompts: components["schemas"]["PromptReport"][];
        };
        ResetEvent: {
            type: "reset";
            part: string;
        };
        Schedule: {
            stage: "new" | "learning" | "review";
            due: string;
            stability: number | null;
            difficulty: number | null;
            first_review: string | null;
            last_review: string | null;
            lapses: number;
        };
        SendFrame: {
            session: string;
            message: string;
            options?: components["schemas"]["TurnOptions"];
            type: "send";
            key: string;
            run?: string | null;
            after?: number;
        };
        SittingView: {
            current: number | null;
            skipped: number[];
            self_marking: number[];
            over: boolean;
            deadline: string | null;
            holds_back: boolean;
            score: number;
            marked: number;
        };
        StartedFrame: {
            type: "started";
            session: string;
            key: string;
            run: string;
        };
        StepEvent: {
            type: "step";
            part: string;
            skill: string;
            topic: string;
            status: "waiting" | "running" | "done" | "failed";
        };
        SubsessionEnterEvent: {
            type: "subsession_enter";
            subsession: string;
            mode: "geek" | "evolution";
        };
        SubsessionExitEvent: {
            type: "subsession_exit";
            subsession: string;
            files: string[];
        };
        SubsessionInputEvent: {
            type: "subsession_input";
            subsession: string;
            number: number;
            status: "queued" | "processing" | "completed" | "interrupted";
        };
        SubsessionPermissionEvent: {
            type: "subsession_permission";
            subsession: string;
            id: string;
            title: string;
            detail: string;
        };
        Support: {
            quote: string;
            document: string;
            passage: number;
            label: string;
        };
        TextEvent: {
            type: "text" | "thinking";
            part: string;
            text: string;
        };
        Thinking: {
            mode: "deep" | "light" | "code";
            reason: string;
            model: string | null;
            small: boolean;
            level: string | null;
            template: string | null;
            budget: number | null;
            relative_cost: number | null;
        };
        ToolEvent: {
            type: "tool";
            name: string;
            arguments: {
                [key: string]: unknown;
            };
        };
        TurnOptions: {
            deep_thinking?: boolean;
            task_type?: ("simple_interaction" | "comparison_evaluation" | "summary_extraction" | "compliance_matching" | "knowledge_reasoning" | "template_generation") | null;
            web_search?: boolean;
            force_recall?: boolean;
            attached_ids?: string[];
            recall_collections?: string[];
            recall_documents?: string[];
            quiz_id?: string | null;
            quiz_move?: components["schemas"]["Move"] | null;
        };
        TurnUsage: {
            model: string;
            input_tokens: number;
            output_tokens: number;
            cost: number | null;
            seconds: number;
            calls: components["schemas"]["Usage"][];
            whole_history_tokens: number;
            whole_history_cost: number | null;
        };
        TurnView: {
            session: string;
            number: number;
            key: string | null;
            options: components["schemas"]["TurnOptions"];
            status: "running" | "done" | "failed" | "interrupted";
            created: string;
            message: string;
            reply: string;
            parts: components["schemas"]["ReplyPart"][];
            error: string | null;
            artifacts: components["schemas"]["ArtifactView"][];
            citations: components["schemas"]["Citation"][];
            usage: components["schemas"]["TurnUsage"] | null;
            report: components["schemas"]["Report"] | null;
            spoken: boolean;
            helpful: boolean | null;
        };
        Usage: {
            model: string;
            input_tokens: number;
            cached_tokens: number;
            output_tokens: number;
            cost: number | null;
            seconds: number;
        };
        UsageEvent: {
            type: "usage";
            usage: {
                [key: string]: unknown;
            };
        };
        VoiceControl: {
            type: "mute" | "stop";
        };
        VoiceEnded: {
            type: "ended";
            reason: "stopped" | "idle" | "too_long" | "deleted" | "unavailable" | "refused" | "failed";
            detail: string;
        };
        VoiceInterrupted: {
            type: "interrupted";
        };
        VoiceNotice: {
            type: "notice";
            turn: string;
            text: string;
        };
        VoiceReady: {
            type: "ready";
        };
        VoiceReconnecting: {
            type: "reconnecting";
        };
        VoiceRecorded: {
            type: "recorded";
            turn: string;
            number: number;
            erased: boolean;
        };
        VoiceStart: {
            type: "start";
            session: string;
            language?: "en" | "zh" | "zh-Hant";
        };
        VoiceTranscript: {
            type: "transcript";
            turn: string;
            speaker: "learner" | "tutor";
            text: string;
        };
        About: {
            service: string;
            version: string;
            status: "running";
        };
        ArtifactSummary: {
            id: string;
            type: string;
            topic: string;
            session: string;
            turn: number;
            created: string;
            sitting: components["schemas"]["SittingView"] | null;
        };
        Attempt: {
            id: string;
            artifact: string;
            number: number;
            topic: string;
            concept?: string;
            question: string;
            answer: string;
            key: string;
            score: number;
            hinted?: boolean;
            document?: string | null;
            passage?: number | null;
            at: string;
            withdrawn?: boolean;
        };
        Body_import_cards: {
            file: string;
        };
        Body_upload_documents: {
            files: string[];
            collection?: string;
            password?: string | null;
        };
        CardEdit: {
            front?: string | null;
            back?: string | null;
            kind?: ("basic" | "reversed" | "cloze") | null;
            topic?: string | null;
            tags?: string[] | null;
        };
        CardPage: {
            items: components["schemas"]["Card"][];
            next: number | null;
            total: number;
        };
        ChildView: {
            id: string;
            parent: string;
            title: string;
            mode: "geek" | "evolution";
            state: "active" | "idle" | "closed";
            entered: string;
            active: string;
        };
        Collection: {
            name: string;
            documents: number;
        };
        Conversation: {
            session_id: string;
            message_count: number;
            messages: components["schemas"]["ConversationMessage"][];
        };
        ConversationMessage: {
            type: "HumanMessage" | "AIMessage";
            content: string;
        };
        Counts: {
            learning: number;
            review: number;
            new: number;
            ahead: number;
            new_waiting: number;
            reviewed_today: number;
        };
        Coverage: {
            document: string;
            name: string;
            parts: components["schemas"]["PartCoverage"][];
        };
        Decision: {
            allowed: boolean;
        };
        DeletedCard: {
            id: string;
            question: string;
            answer: string;
            expires: string;
        };
        DocumentView: {
            id: string;
            name: string;
            title: string;
            format: string;
            collection: string;
            digest: string;
            tokens: number;
            unread: string[];
            created: string;
        };
        DueBatch: {
            cards: components["schemas"]["DueCard"][];
            counts: components["schemas"]["Counts"];
        };
        DueCard: {
            card: components["schemas"]["Card"];
            intervals: components["schemas"]["Intervals"];
        };
        DueDay: {
            day: string;
            cards: number;
        };
        Embedding: {
            pending: number;
            keywords_only: string | null;
        };
        Exam: {
            id: string;
            title: string;
            day: string;
            minutes: number;
            made: string;
            parts: components["schemas"]["Part"][];
            topics: string[];
        };
        FileView: {
            path: string;
            size: number;
            url: string;
        };
        Health: {
            status: "healthy";
            agent_ready: boolean;
        };
        Imported: {
            flashcards: number;
            cards: number;
            reviews: number;
            images: number;
            updated: number;
            duplicates: number;
            left_out: string[];
        };
        InputView: {
            number: number;
            text: string;
            status: "queued" | "processing" | "completed" | "interrupted";
            answer: string;
        };
        Intervals: {
            again: number;
            hard: number;
            good: number;
            easy: number;
        };
        Live: {
            revision: number;
            pieces: components["schemas"]["Piece"][];
            cursor: number;
        };
        Mastery: {
            topic: string;
            level: number;
            attempts: number;
            last: string;
        };
        Me: {
            learner: string;
            owner: boolean;
            signed_in: boolean;
        };
        MemoryChange: {
            text?: string | null;
            tag?: ("PREF" | "EFFECTIVE" | "PROC" | "EMO" | "SOMA") | null;
        };
        MemoryView: {
            id: string;
            tag: "PREF" | "EFFECTIVE" | "PROC" | "EMO" | "SOMA";
            text: string;
            quote: string;
            created: string;
            replaced: string[];
        };
        ModelChoice: {
            provider: "gemini" | "kimi" | "openai";
            name?: string | null;
            key?: string | null;
            address?: string | null;
        };
        ModelTest: {
            ok: boolean;
            seconds: number;
            error: string | null;
        };
        ModelView: {
            provider: ("gemini" | "kimi" | "openai" | "embedded") | null;
            name: string | null;
            fast: string | null;
            fallback: string | null;
            address: string | null;
            key_addresses: {
                [key: string]: string;
            };
            small: boolean;
            notice: string | null;
            problem: string | null;
            saved: boolean;
            editable: boolean;
        };
        NewMemory: {
            text: string;
            tag?: ("PREF" | "EFFECTIVE" | "PROC" | "EMO" | "SOMA") | null;
        };
        NewPlan: {
            day: string;
            title?: string;
            minutes?: number;
            topics?: string[];
            documents?: string[];
        };
        Page_ArtifactSummary_: {
            items: components["schemas"]["ArtifactSummary"][];
            next: number | null;
        };
        Page_DeletedCard_: {
            items: components["schemas"]["DeletedCard"][];
            next: number | null;
        };
        Page_DocumentView_: {
            items: components["schemas"]["DocumentView"][];
            next: number | null;
        };
        Page_MemoryView_: {
            items: components["schemas"]["MemoryView"][];
            next: number | null;
        };
        Page_SessionView_: {
            items: components["schemas"]["SessionView"][];
            next: number | null;
        };
        Part: {
            title: string;
            minutes: number;
            document?: string | null;
            first?: number;
            last?: number;
            studied?: number;
            ticked?: string | null;
        };
        PartCoverage: {
            title: string;
            practised: boolean;
            first?: number;
        };
        PassagePage: {
            items: components["schemas"]["PassageView"][];
            next: number | null;
            total: number;
        };
        PassageView: {
            number: number;
            place: string;
            headings: string[];
            text: string;
        };
        PermissionView: {
            id: string;
            title: string;
            detail: string;
            deadline: string;
        };
        Piece: {
            input: number;
            kind: "text" | "thinking" | "tool";
            text: string;
        };
        PlanChange: {
            day?: string | null;
            minutes?: number | null;
        };
        PlanDay: {
            day: string;
            sittings: components["schemas"]["Sitting"][];
            cards: number;
            minutes: number;
        };
        PlanLayout: {
            days: components["schemas"]["PlanDay"][];
            fits: boolean;
            left_over: components["schemas"]["Sitting"][];
            reviews_left_over: number;
        };
        PlanView: {
            exam: components["schemas"]["Exam"];
            layout: components["schemas"]["PlanLayout"];
            minutes_needed: number;
            cards: number;
            other_cards: number;
            done: components["schemas"]["Part"][];
        };
        Problem: {
            detail: string;
        };
        Profile: {
            language?: string | null;
            level?: string | null;
            goals?: string[];
            preferences?: string[];
            timezone?: string | null;
        };
        ProfileChange: {
            language?: string | null;
            level?: string | null;
            goals?: string[] | null;
            preferences?: string[] | null;
            timezone?: string | null;
        };
        Progress: {
            today: string;
            masteries: components["schemas"]["Mastery"][];
            weak_points: components["schemas"]["WeakPoint"][];
            counts: components["schemas"]["Counts"];
            forecast: components["schemas"]["DueDay"][];
            documents: components["schemas"]["Coverage"][];
        };
        QueryRequest: {
            user_query: string;
            session_id?: string | null;
            mode_type?: ("simple_interaction" | "comparison_evaluation" | "summary_extraction" | "compliance_matching" | "knowledge_reasoning" | "template_generation") | null;
            enable_web_search?: boolean | null;
            deep_thinking?: boolean | null;
            force_recall?: boolean | null;
            content?: string | null;
            recall_index_names?: string[] | null;
            recall_doc_ids?: string[] | null;
        };
        QueryResponse: {
            success: boolean;
            session_id: string;
            detected_intent: string;
            plan: components["schemas"]["PlanStep"][] | null;
            final_answer: string;
            execution_time: number;
            error: string | null;
            session_total_tokens: number;
            session_message_count: number;
            compression_threshold: number;
            tokens_until_compression: number;
            artifacts: components["schemas"]["ArtifactView"][];
            citations: components["schemas"]["Citation"][];
            usage: components["schemas"]["TurnUsage"] | null;
        };
        RatingTotal: {
            mode: string;
            helpful: number;
            unhelpful: number;
        };
        Renaming: {
            title: string;
        };
        ReplyRating: {
            session: string;
            turn: number;
            helpful: boolean | null;
        };
        ReviewRequest: {
            card: string;
            rating: "again" | "hard" | "good" | "easy";
        };
        Reviewed: {
            id: string;
            card: components["schemas"]["Card"];
        };
        SearchHit: {
            number: number;
            place: string;
            headings: string[];
            text: string;
            document_id: string;
            document: string;
            relevant: boolean;
        };
        SessionView: {
            id: string;
            title: string;
            turns: number;
            total_tokens: number;
            created: string;
            active: string;
            excerpt: string | null;
            children: components["schemas"]["ChildView"][];
        };
        SignIn: {
            token: string;
        };
        Sitting: {
            part: components["schemas"]["Part"];
            minutes: number;
        };
        SubsessionView: {
            id: string;
            parent: string;
            title: string;
            mode: "geek" | "evolution";
            state: "active" | "idle" | "closed";
            entered: string;
            active: string;
            revision: number;
            inputs: components["schemas"]["InputView"][];
            permission: components["schemas"]["PermissionView"] | null;
            files: components["schemas"]["FileView"][];
            digest: string | null;
        };
        Subsessions: {
            modes: ("geek" | "evolution")[];
            items: components["schemas"]["ChildView"][];
        };
        Suspension: {
            suspended: boolean;
        };
        TurnPage: {
            items: components["schemas"]["TurnView"][];
            next: number | null;
        };
        TurnRequest: {
            session: string;
            message: string;
            options?: components["schemas"]["TurnOptions"];
        };
        Upload: {
            name: string;
            status: "added" | "replaced" | "unchanged" | "failed";
            document: components["schemas"]["DocumentView"] | null;
            error: string | null;
            locked: boolean;
        };
        VoiceStatus: {
            available: boolean;
            needs: string | null;
        };
        WeakPoint: {
            topic: string;
            level: number;
            mistakes: components["schemas"]["Attempt"][];
        };
        ClientFrame: components["schemas"]["SendFrame"] | components["schemas"]["CancelFrame"] | components["schemas"]["PingFrame"];
        ServerFrame: components["schemas"]["StartedFrame"] | components["schemas"]["EventFrame"] | components["schemas"]["DoneFrame"] | components["schemas"]["RefusedFrame"] | components["schemas"]["PongFrame"];
        VoiceClientFrame: components["schemas"]["VoiceStart"] | components["schemas"]["VoiceControl"];
        VoiceServerFrame: components["schemas"]["VoiceReady"] | components["schemas"]["VoiceReconnecting"] | components["schemas"]["VoiceTranscript"] | components["schemas"]["VoiceInterrupted"] | components["schemas"]["VoiceNotice"] | components["schemas"]["VoiceRecorded"] | components["schemas"]["VoiceEnded"];
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    about: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["About"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    health: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    query: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QueryRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QueryResponse"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    conversation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                session_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Conversation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_sessions: {
        parameters: {
            query?: {
                q?: string;
                limit?: number;
                offset?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_SessionView_"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_session: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                session: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SessionView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_session: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                session: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rename_session: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                session: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Renaming"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SessionView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_turns: {
        parameters: {
            query: {
                session: string;
                before?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TurnPage"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    run_turn: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TurnRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TurnView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rating_totals: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RatingTotal"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rate_reply: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReplyRating"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_artifacts: {
        parameters: {
            query?: {
                session?: string | null;
                skill?: string | null;
                limit?: number;
                offset?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ArtifactSummary_"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_artifact: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                artifact: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ArtifactView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    play_quiz: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                quiz: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Move"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TurnView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_documents: {
        parameters: {
            query?: {
                collection?: string | null;
                limit?: number;
                offset?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_DocumentView_"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    upload_documents: {
        parameters: {
            query?: {
                language?: "en" | "zh" | "zh-Hant";
            };
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Body_upload_documents"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Upload"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_document: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                document: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DocumentView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_document: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                document: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_passages: {
        parameters: {
            query?: {
                limit?: number;
                offset?: number;
            };
            header?: never;
            path: {
                document: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PassagePage"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_collections: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Collection"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    search_library: {
        parameters: {
            query: {
                q: string;
                collection?: string | null;
                document?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchHit"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    embedding_status: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Embedding"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_cards: {
        parameters: {
            query?: {
                q?: string;
                topic?: string | null;
                artifact?: string | null;
                suspended?: boolean | null;
                limit?: number;
                offset?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CardPage"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_card: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                card: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Card"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_card: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                card: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    edit_card: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                card: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CardEdit"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Card"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    suspend_card: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                card: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Suspension"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Card"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_deleted_cards: {
        parameters: {
            query?: {
                limit?: number;
                offset?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_DeletedCard_"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    purge_deleted_cards: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    restore_card: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                deleted_card: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Card"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_image: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                image: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    due_cards: {
        parameters: {
            query?: {
                topic?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DueBatch"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    review_card: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReviewRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reviewed"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    undo_review: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Card"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_plans: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanView"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_plan: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewPlan"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_plan: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                exam: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancel_plan: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                exam: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_plan: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                exam: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PlanChange"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    finish_today: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                exam: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_progress: {
        parameters: {
            query?: {
                days?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Progress"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    import_cards: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Body_import_cards"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export: {
        parameters: {
            query?: {
                artifact?: string | null;
                session?: string | null;
                topic?: string | null;
                language?: "en" | "zh" | "zh-Hant";
                keys?: boolean;
            };
            header?: never;
            path: {
                form: "apkg" | "csv" | "ics" | "markdown" | "mermaid" | "opml" | "archive";
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": unknown;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_download: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                download: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": unknown;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    who_am_i: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_everything: {
        parameters: {
            query: {
                confirm: "everything";
            };
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignIn"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sign_out: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_profile: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Profile"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    forget_profile: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Profile"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    correct_profile: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ProfileChange"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Profile"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_model: {
        parameters: {
            query?: {
                language?: "en" | "zh" | "zh-Hant";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_model: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ModelChoice"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    forget_model: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    try_model: {
        parameters: {
            query?: {
                language?: "en" | "zh" | "zh-Hant";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ModelChoice"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelTest"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_memories: {
        parameters: {
            query?: {
                tag?: ("PREF" | "EFFECTIVE" | "PROC" | "EMO" | "SOMA") | null;
                limit?: number;
                offset?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_MemoryView_"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_memory: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewMemory"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    forget_memory: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                memory: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    edit_memory: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string | null;
            };
            path: {
                memory: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MemoryChange"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    voice_status: {
        parameters: {
            query?: {
                language?: "en" | "zh" | "zh-Hant";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VoiceStatus"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_subsessions: {
        parameters: {
            query: {
                session: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subsessions"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_subsession: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                child: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubsessionView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    follow_subsession: {
        parameters: {
            query?: {
                revision?: number;
                cursor?: number;
            };
            header?: never;
            path: {
                child: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Live"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    decide_permission: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                child: string;
                permission: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Decision"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancel_subsession: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                child: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    download_subsession_file: {
        parameters: {
            query: {
                path: string;
            };
            header?: never;
            path: {
                child: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": unknown;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
